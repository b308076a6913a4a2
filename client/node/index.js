"use strict";
// The client: a method for each operation, and the state that outlives a connection.

const { Connection } = require("./connection");
const { METHODS, WORLDLESS } = require("./operations");
const { CollidedError, ConnectionLost, encode, parseAddress } = require("./wire");

/** @typedef {import("./index").Options} Options */
/** @typedef {import("./index").Reply} Reply */

const LONGEST_TIMER = 2 ** 31 - 1;

// The world goes into each request rather than into the connection. So it need not exist yet, and
// after a reconnect no request can land in "default" by mistake.
class Client {
  #address;
  #timeout;
  #tls;
  /** @type {unknown} */
  #token;
  /** @type {unknown} */
  #world;
  /** The worlds of `use` requests that have no reply yet.
   * @type {unknown[]} */
  #nextWorlds = [];
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Promise<CollidedError | undefined> | undefined} */
  #opened;
  #closed = false;

  /** @param {Options} [options] */
  constructor(options = {}) {
    if (typeof options !== "object") {
      throw new TypeError("options is an object, such as { address: \"127.0.0.1:7421\" }");
    }
    const { address = "127.0.0.1:7421", token, world, timeout = 10000, tls, ...rest } = options;
    if (Object.keys(rest).length > 0) {
      throw new TypeError(`"${Object.keys(rest)[0]}" is not address, token, world, timeout or tls`);
    }
    if (!(timeout > 0 && timeout <= LONGEST_TIMER) && timeout !== Infinity) {
      throw new RangeError("timeout is a number of milliseconds above 0, or Infinity");
    }
    if ("path" in parseAddress(address) && tls) {
      throw new TypeError("tls needs an address of the form HOST:PORT");
    }
    this.#tls = tls === true ? {} : tls || undefined;
    this.#address = address;
    this.#timeout = timeout;
    // The daemon trims its token file, so the text of that file is a token too.
    this.#token = token?.toString().replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, "");
    this.#world = world ?? undefined;
  }

  /** @returns {Promise<this>} */
  async connect() {
    this.#open();
    const failure = await this.#opened;
    if (failure) {
      throw failure;
    }
    return this;
  }

  /**
   * @param {string} op
   * @param {Record<string, unknown>} [fields]
   * @returns {Promise<Reply>}
   */
  call(op, fields = {}) {
    return new Promise((resolve, reject) => {
      if (typeof fields !== "object" || Array.isArray(fields)) {
        throw new TypeError(`the fields of ${op} go in one object`);
      }
      const chosen = WORLDLESS.has(op) ? undefined : (this.#nextWorlds.at(-1) ?? this.#world);
      const { world, token } = fields;
      // Adding keys after a spread is slow in V8, and overwriting them is not.
      const message = { op, world, ...fields };
      message.op = op;
      message.world = world ?? chosen;
      const line = encode(message);
      const connection = this.#open();
      if (op === "use") {
        this.#nextWorlds.push(world);
      }
      connection.send(line, (outcome) => {
        const failed = outcome instanceof CollidedError;
        if (op === "use") {
          const used = this.#nextWorlds.shift();
          this.#world = (failed ? undefined : used) ?? this.#world;
        } else if (op === "auth" && !failed) {
          this.#token = token ?? this.#token;
        }
        return failed ? reject(outcome) : resolve(outcome);
      });
    });
  }

  /** @returns {Promise<void>} */
  async close() {
    this.#closed = true;
    await this.#connection?.drained();
    this.#connection?.fail(this.#closedError());
  }

  /** @returns {ConnectionLost} */
  #closedError() {
    return new ConnectionLost("closed", `the client of ${this.#address} was closed`);
  }

  /** @returns {Connection} */
  #open() {
    if (this.#closed) {
      throw this.#closedError();
    }
    if (!this.#connection || this.#connection.failure) {
      const [token, world] = [this.#token, this.#world];
      // The first line is also what a proxy routes by.
      const handshake = (token ?? world) === undefined ? "" : encode({ op: "auth", token, world });
      this.#opened = new Promise((done) => {
        this.#connection = new Connection(this.#address, this.#tls, this.#timeout, handshake, done);
      });
    }
    return /** @type {Connection} */ (this.#connection);
  }
}

for (const [name, op] of Object.entries(METHODS)) {
  Object.defineProperty(Client.prototype, name, {
    configurable: true,
    writable: true,
    /**
     * @this {Client}
     * @param {Record<string, unknown>} [fields]
     * @returns {Promise<Reply>}
     */
    value(fields) {
      return this.call(op, fields);
    },
  });
}

/**
 * @param {Options} [options]
 * @returns {Promise<Client>}
 */
async function connect(options) {
  return new Client(options).connect();
}

module.exports = { Client, CollidedError, ConnectionLost, connect };
