"use strict";
// One attempt to reach the daemon. Requests wait in it until the handshake is accepted.

const net = require("node:net");
const { StringDecoder } = require("node:string_decoder");
const tls = require("node:tls");
const { CollidedError, ConnectionLost, decode, parseAddress } = require("./wire");

/** @typedef {(outcome: import("./index").Reply | CollidedError) => void} Callback */

const READ_SIZE = 65536;

/**
 * @param {string} address
 * @param {tls.ConnectionOptions | undefined} secure
 * @param {(text: string) => void} receive
 * @returns {net.Socket}
 */
function openSocket(address, secure, receive) {
  // Reading into one buffer costs less than a stream's "data" events.
  const [buffer, decoder] = [Buffer.allocUnsafe(READ_SIZE), new StringDecoder()];
  const callback = (/** @type {number} */ count) => {
    receive(decoder.write(buffer.subarray(0, count)));
    return true;
  };
  const endpoint = { ...parseAddress(address), onread: { buffer, callback } };
  if (!secure || !("port" in endpoint)) {
    return net.connect(endpoint);
  }
  // Node sends no server name (SNI) unless told, and an IP address is not allowed as one.
  const { host = "" } = endpoint;
  return tls.connect({ servername: net.isIP(host) ? undefined : host, ...secure, ...endpoint });
}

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
  #timing = false;
  #restarts = 0;

  /**
   * @param {string} address
   * @param {tls.ConnectionOptions | undefined} secure
   * @param {number} timeout
   * @param {string | undefined} handshake
   * @param {(failure?: CollidedError) => void} opened Called once, when it is usable or has failed.
   */
  constructor(address, secure, timeout, handshake, opened) {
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
    this.#socket = openSocket(address, secure, (text) => this.#receive(text)).setNoDelay();
    this.#socket.once(secure ? "secureConnect" : "connect", () => {
      this.#connected = true;
      if (handshake) {
        this.#socket.write(handshake);
      } else {
        this.#answer({ ok: true });
      }
      this.#restartTimer();
    });
    this.#socket.on("error", (error) => this.#failAsLost(error.message || Object(error).code));
    this.#socket.on("end", () => this.#failAsLost("closed by the other end"));
    this.#timer = timeout === Infinity ? undefined : setTimeout(() => this.#onTimer(), timeout);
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

  /** @returns {Promise<void>} Resolves once every request that was sent has its outcome. */
  drained() {
    return new Promise((resolve) => {
      const last = this.#callbacks.length - 1;
      const done = this.#callbacks[last];
      if (!this.#waiting || (last === 0 && !this.#ready)) {
        resolve(); // the first callback is the connection's own
        return;
      }
      this.#callbacks[last] = (outcome) => {
        done(outcome);
        resolve();
      };
    });
  }

  /** @param {CollidedError} error */
  fail(error) {
    this.failure ??= error;
    this.#socket.destroy();
    while (this.#waiting) {
      this.#answer(this.failure);
    }
    this.#timing = false;
    clearTimeout(this.#timer);
  }

  get #waiting() {
    return this.#answered < this.#callbacks.length;
  }

  /** @param {string} reason */
  #failAsLost(reason) {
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
      if (!this.#timing) {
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
        this.#failAsLost("a reply to no request");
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

  // One timer serves the whole connection, since making one for each frame costs more.
  #restartTimer() {
    this.#restarts++;
    this.#timing = this.#waiting;
    if (this.#timing) {
      this.#timer?.refresh();
    }
  }

  // After a long pause in the program, timers run before sockets are read: let those go first.
  #onTimer() {
    const restarts = this.#restarts;
    setImmediate(() => this.#timing && this.#restarts === restarts && this.#expire());
  }

  #expire() {
    const message = `no reply from ${this.#address} in ${this.#timeout} ms`;
    if (this.#connected) {
      this.fail(new ConnectionLost("timeout", message));
    } else {
      this.#failAsLost("timed out");
    }
  }
}

module.exports = { Connection };
