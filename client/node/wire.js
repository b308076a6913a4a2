"use strict";
// Addresses, lines and errors.

/** @typedef {import("./index").Reply} Reply */

class CollidedError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {Record<string, unknown>} [details]
   */
  constructor(code, message, details = {}) {
    super(message);
    this.name = new.target.name;
    this.code = code;
    this.details = details;
  }
}

class ConnectionLost extends CollidedError {}

/**
 * @param {string} address
 * @returns {import("node:net").NetConnectOpts}
 */
function parseAddress(address) {
  if (/^unix:./.test(address)) {
    // Node would take a path of digits alone for a port.
    return { path: address.slice("unix:".length).replace(/^\d/, "./$&") };
  }
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? [];
  if (!host || Number(port) < 1 || Number(port) > 65535) {
    throw new TypeError(`"${address}" is not HOST:PORT, [V6]:PORT or unix:PATH`);
  }
  return { host, port: Number(port), noDelay: true };
}

/**
 * Left to itself, JSON.stringify writes NaN as null, and a Map or a Set as an empty object.
 * @param {string} key
 * @param {unknown} value
 * @returns {unknown}
 */
function plain(key, value) {
  if ((typeof value === "number" || value instanceof Number) && !Number.isFinite(Number(value))) {
    throw new RangeError(`the request was not sent, as "${key}" is ${value}`);
  }
  if (value instanceof Map) {
    return Object.fromEntries(value);
  }
  if (value instanceof Set || ArrayBuffer.isView(value)) {
    return Array.from(/** @type {Iterable<unknown>} */ (value));
  }
  return value;
}

/**
 * @param {object} message
 * @returns {string}
 */
function encode(message) {
  return JSON.stringify(message, plain) + "\n";
}

/**
 * @param {string} line
 * @returns {Reply | CollidedError}
 */
function decode(line) {
  try {
    const reply = JSON.parse(line);
    if (reply.ok === true) {
      return reply;
    }
    const { code, message, ...details } = reply.error;
    if (typeof code === "string") {
      return new CollidedError(code, message, details);
    }
  } catch {
    // Reported below, as is JSON of the wrong form.
  }
  return new ConnectionLost("bad-reply", `not a reply from collided: ${line.slice(0, 80)}`);
}

module.exports = { CollidedError, ConnectionLost, decode, encode, parseAddress };
