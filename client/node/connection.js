"use strict";
// One attempt to reach the daemon. Requests wait in it until the greeting is accepted.

const net = require("node:net");
const { CollidedError, ConnectionLost, decode, parseAddress } = require("./wire");

/** @typedef {(outcome: import("./index").Reply | CollidedError) => void} Callback */

class Connection {
  /** @type {CollidedError | undefined} */
  failure;
  #address;
  #timeout;
  #socket;
  #connected = false;
  #ready = false;
  #unsent = "";
  #partial = "";
  /** Callbacks from #answered on are waiting. Array.shift would be quadratic on long pipelines.
   * @type {Callback[]} */
  #callbacks = [];
  #answered = 0;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {string} address
   * @param {number} timeout
   * @param {string | undefined} greeting
   * @param {(failure?: CollidedError) => void} opened Called once, when it is usable or has failed.
   */
  constructor(address, timeout, greeting, opened) {
    this.#address = address;
    this.#timeout = timeout;
    this.#callbacks.push((outcome) => {
      if (outcome instanceof CollidedError) {
        this.fail(outcome);
      }
      this.#ready = true;
      this.#flush();
      opened(this.failure);
    });
    this.#socket = net.connect(parseAddress(address)).setEncoding("utf8");
    this.#socket.on("connect", () => {
      this.#connected = true;
      if (greeting) {
        this.#socket.write(greeting);
      } else {
        this.#answer({ ok: true });
      }
      this.#restartTimer();
    });
    this.#socket.on("data", (text) => this.#receive(String(text)));
    this.#socket.on("error", (error) => this.#lose(error.message || String(Object(error).code)));
    this.#socket.on("end", () => this.#lose("closed by the other end"));
    this.#restartTimer();
  }

  /**
   * @param {string} line
   * @param {Callback} done
   */
  send(line, done) {
    if (!this.#unsent) {
      process.nextTick(() => this.#flush());
    }
    this.#unsent += line;
    this.#callbacks.push(done);
  }

  /** @param {CollidedError} error */
  fail(error) {
    this.failure ??= error;
    this.#socket.destroy();
    while (this.#waiting) {
      this.#answer(this.failure);
    }
    this.#restartTimer();
  }

  get #waiting() {
    return this.#answered < this.#callbacks.length;
  }

  /** @param {string} reason */
  #lose(reason) {
    this.fail(
      this.#connected
        ? new ConnectionLost("connection-lost", `lost ${this.#address}: ${reason}`)
        : new ConnectionLost("connect-failed", `cannot connect to ${this.#address}: ${reason}`),
    );
  }

  #flush() {
    if (this.#ready && this.#unsent && !this.failure) {
      this.#socket.write(this.#unsent);
      this.#unsent = "";
      if (!this.#timer) {
        this.#restartTimer();
      }
    }
  }

  /** @param {string} text */
  #receive(text) {
    const lines = text.split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop() ?? "";
    for (const line of lines) {
      const outcome = decode(line);
      if (outcome instanceof ConnectionLost) {
        this.fail(outcome);
      } else if (this.#waiting) {
        this.#answer(outcome);
      } else {
        this.#lose("a reply to no request");
      }
    }
    if (lines.length > 0) {
      this.#restartTimer();
    }
  }

  /** @type {Callback} */
  #answer(outcome) {
    const done = this.#callbacks[this.#answered++];
    if (this.#answered * 2 >= this.#callbacks.length) {
      this.#callbacks.splice(0, this.#answered);
      this.#answered = 0;
    }
    done(outcome);
  }

  #restartTimer() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting && this.#timeout !== Infinity) {
      // After a long pause in the program, timers run before sockets are read: let those go first.
      const timer = setTimeout(() => {
        setImmediate(() => this.#timer === timer && this.#expire());
      }, this.#timeout);
      this.#timer = timer;
    }
  }

  #expire() {
    const message = `no reply from ${this.#address} in ${this.#timeout} ms`;
    if (this.#connected) {
      this.fail(new ConnectionLost("timeout", message));
    } else {
      this.#lose("timed out");
    }
  }
}

module.exports = { Connection };
