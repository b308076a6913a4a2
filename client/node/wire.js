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
  return { host, port: Number(port) };
}

const MAX_DEPTH = 1000;

/**
 * Prepares a value for JSON.stringify, which would write NaN as null, and a Map or a Set as {}.
 * It copies only what it must change; a replacer function would double the cost of encoding.
 * @param {any} value
 * @param {string | number} key
 * @param {number} depth
 * @returns {unknown}
 */
function plain(value, key, depth) {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`the request was not sent, as "${key}" is ${value}`);
  }
  if (typeof value !== "object" || value === null) {
    return value;
  }
  if (depth > MAX_DEPTH) {
    throw new TypeError(`the request was not sent, as "${key}" is part of a cycle`);
  }
  if (typeof value.toJSON === "function") {
    return plain(value.toJSON(String(key)), key, depth + 1);
  }
  if (Array.isArray(value)) {
    return plainItems(value, depth + 1);
  }
  if (value instanceof Set || ArrayBuffer.isView(value)) {
    return plainItems(Array.from(/** @type {Iterable<unknown>} */ (value)), depth + 1);
  }
  if (value instanceof Number) {
    return plain(Number(value), key, depth);
  }
  return plainMembers(value instanceof Map ? Object.fromEntries(value) : value, depth + 1);
}

/**
 * @param {unknown[]} list
 * @param {number} depth
 * @returns {unknown[]}
 */
function plainItems(list, depth) {
  let result = list;
  for (let i = 0; i < list.length; i++) {
    const item = Number.isFinite(list[i]) ? list[i] : plain(list[i], i, depth);
    if (item !== list[i]) {
      result = result === list ? [...list] : result;
      result[i] = item;
    }
  }
  return result;
}

/**
 * @param {Record<string, unknown>} object
 * @param {number} depth
 * @returns {object}
 */
function plainMembers(object, depth) {
  let result = object;
  // V8 reads members faster in a for-in loop than through Object.keys.
  for (const key in object) {
    const given = object[key];
    const member = plain(given, key, depth);
    if (member !== given && Object.hasOwn(object, key)) {
      result = result === object ? { ...object } : result;
      result[key] = member;
    }
  }
  return result;
}

/**
 * @param {Record<string, unknown>} message
 * @returns {string}
 */
function encode(message) {
  return JSON.stringify(plainMembers(message, 0)) + "\n";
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
