// Requests to the daemon, which `collide web` passes on.

export class RequestError extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/**
 * @typedef {object} Replies
 * @property {import("collided").Worlds} worlds
 * @property {import("collided").Changes} changes
 * @property {import("collided").Verdicts} verdicts
 * @property {import("collided").Overlaps} overlap
 * @property {import("collided").Shots} shoot
 */

/**
 * @template {keyof Replies} Op
 * @param {Op} op
 * @param {object} fields
 * @returns {Promise<Replies[Op]>}
 */
export async function ask(op, fields) {
  const token = sessionStorage.getItem("token");
  // A header's characters stand for bytes.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token ?? ""));
  const reply = await fetch("api", {
    method: "POST",
    headers: token === null ? {} : { Authorization: `Bearer ${bytes}` },
    body: JSON.stringify({ op, ...fields }),
  })
    .then((response) => response.json())
    .catch((cause) => ({ error: { code: "no-inspector", message: String(cause) } }));
  if (!reply.ok) {
    throw new RequestError(reply.error);
  }
  return reply;
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
