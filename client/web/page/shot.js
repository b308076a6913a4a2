// A `validate-hit` or `shoot` with its reply: what it means, in words and as a picture.

import { rounded } from "./dom.js";
import { extend, noBounds, posedBounds, poseOf } from "./outline.js";
import { COLOURS } from "./paint.js";

/** @typedef {import("collided").Impact} Impact */
/** @typedef {import("./outline.js").Point} Point */
/** @typedef {import("./scene.js").Frame} Frame */

/**
 * @typedef {object} Request
 * @property {Point | {x: number, y: number}} from
 * @property {Point | {x: number, y: number}} [to]
 * @property {(Point | {x: number, y: number})[]} [pellets]
 * @property {string} [shooter]
 * @property {string} [target]
 * @property {number} [at]
 * @property {number} [until]
 * @property {number} [radius]
 * @property {number} [reach]
 * @property {number} [range]
 * @property {number} [max_rewind]
 */
/** @typedef {Partial<import("collided").Verdict> & {shots?: Impact[][]}} Reply */

export const REASONS = [
  "hit",
  "miss",
  "blocked",
  "bad-origin",
  "out-of-range",
  "too-old",
  "bad-target",
  "no-target",
  "no-shooter",
];

/** @type {(point: Request["from"]) => Point} */
const pointOf = (point) => (Array.isArray(point) ? point : [point.x, point.y]);

/** @param {Impact} hit */
const nameOf = ({ name, part }) => (part === undefined ? name : `${name} (${part})`);

export class Shot {
  /**
   * The world when the shot was judged, once that has been fetched.
   * @type {Frame | undefined}
   */
  judged;

  /** @param {{number?: number, tick: number | null, world?: string, request: unknown, reply: unknown}} verdict */
  constructor({ number, tick, world, request, reply }) {
    this.number = number;
    this.tick = tick;
    this.world = world;
    this.request = /** @type {Request} */ (request);
    this.reply = /** @type {Reply} */ (reply);
    const { from, to, pellets } = this.request;
    const { hit, blocker, shots } = this.reply;
    const stop = hit ?? blocker;
    this.from = pointOf(from);
    /** The end of each ray, and what it hit in order. */
    this.rays = (pellets ?? [to ?? from]).map((end, i) => ({
      to: pointOf(end),
      hits: shots?.[i] ?? (stop ? [stop] : []),
    }));
    this.hits = this.rays.flatMap(({ hits }) => hits);
    this.reason = this.reply.reason ?? (this.hits.length > 0 ? "hit" : "miss");
    this.target = this.request.target ?? this.hits[0]?.name;
    /** The tick that its shooter saw. */
    this.at = this.request.at ?? tick;
  }

  /** @returns {"good" | "warn" | "bad"} */
  get tone() {
    return this.reason === "hit"
      ? "good"
      : ["miss", "blocked"].includes(this.reason)
        ? "warn"
        : "bad";
  }

  get title() {
    return `${this.request.shooter ?? "somebody"} → ${this.target ?? "nothing"}`;
  }

  get explanation() {
    const {
      shooter = "the shooter",
      target,
      at,
      reach,
      range,
      max_rewind: maxRewind,
    } = this.request;
    const { blocker, distance, gone } = this.reply;
    switch (this.reason) {
      case "hit": {
        const names = [...new Set(this.hits.map(nameOf))].join(", ");
        return `The shot hit ${names}${gone ? ", which had been deleted or teleported by the time it was judged" : ""}.`;
      }
      case "miss":
        return distance === undefined
          ? "The shot hit nothing."
          : `The shot passed ${rounded(distance)} from ${target}.`;
      case "blocked":
        return `${blocker ? nameOf(blocker) : "Something"} was in the way of the shot at ${target}.`;
      case "bad-origin":
        return blocker
          ? `${nameOf(blocker)} stands between ${shooter} and where the shot began.`
          : `The shot began more than ${reach} away from ${shooter}.`;
      case "out-of-range":
        return `${target} was farther away than the weapon's range of ${range}.`;
      case "too-old":
        return `The shot claims tick ${rounded(Number(at))}, more than the ${maxRewind} allowed before tick ${this.tick}.`;
      case "bad-target":
        return `${target} can't be shot: it is a marker, or has none of the tags of a target.`;
      case "no-target":
        return `There was no ${target} at that tick.`;
      case "no-shooter":
        return `There was no ${shooter} when the shot was judged.`;
      default:
        return `The daemon's reason is ${this.reason}.`;
    }
  }

  /**
   * The shooter saw the others in the past, but itself where it was when it fired.
   * @param {import("./scene.js").Scene} scene
   * @param {Frame} frame
   * @returns {Frame}
   */
  asSeen(scene, frame) {
    const { shooter } = this.#bodies(scene, frame);
    return shooter && frame.tick === this.at
      ? { ...frame, changed: new Map(frame.changed).set(shooter.name, shooter) }
      : frame;
  }

  /**
   * Where the solid part of a ray ends.
   * @param {Point} to
   * @param {Impact[]} hits
   * @returns {readonly number[]}
   */
  #endOf(to, hits) {
    const [x, y] = this.from;
    const reached = Math.min(
      (this.request.range ?? Infinity) / Math.hypot(to[0] - x, to[1] - y),
      1,
    );
    const limit = [x + (to[0] - x) * reached, y + (to[1] - y) * reached];
    return this.reason === "bad-origin" ? this.from : (hits.at(-1)?.point ?? limit);
  }

  /**
   * The bodies that matter: the shooter when it was judged, and the target then and as it was seen.
   * @param {import("./scene.js").Scene} scene
   * @param {Frame} frame
   */
  #bodies(scene, frame) {
    const find = (/** @type {Frame | undefined} */ when, /** @type {string | undefined} */ name) =>
      when && name !== undefined ? scene.find(when, name) : undefined;
    const then = find(frame, this.target);
    const present = this.judged ?? frame;
    return {
      shooter: find(present, this.request.shooter),
      then: then && this.reply.pose ? { ...then, pose: poseOf(this.reply.pose) } : then,
      now: find(this.judged, this.target),
      // The line from the eye to the muzzle is not rewound.
      blocker: find(this.reason === "bad-origin" ? present : frame, this.reply.blocker?.name),
    };
  }

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {Frame} frame
   */
  bounds(scene, frame) {
    const bounds = noBounds();
    const { shooter, then, now } = this.#bodies(scene, frame);
    for (const body of this.request.target === undefined ? [shooter] : [shooter, then, now]) {
      if (body) {
        posedBounds(body.pose, body.outline.bounds, bounds);
      }
    }
    extend(bounds, this.from);
    for (const { to, hits } of this.rays) {
      extend(
        bounds,
        hits.at(-1)?.point ?? (this.request.target !== undefined && then ? this.from : to),
      );
    }
    return bounds;
  }

  /**
   * @param {import("./paint.js").Painter} painter
   * @param {import("./scene.js").Scene} scene
   * @param {Frame} frame
   */
  draw(painter, scene, frame) {
    const colour = COLOURS[this.tone];
    const { shooter, then, now, blocker } = this.#bodies(scene, frame);
    const hasMoved = then && now && now.pose.some((value, i) => value !== then.pose[i]);
    // Each label goes on the side that is away from the other body.
    const isNowHigher = hasMoved && (now.pose[1] - then.pose[1]) * painter.camera.flip < 0;
    if (hasMoved) {
      painter.line(then.pose, now.pose, COLOURS.untagged, 1, [2, 4]);
      painter.highlight(now, COLOURS.text, [3, 5]);
      painter.label(now, `${now.name} now`, COLOURS.untagged, isNowHigher ? "above" : "below");
    }
    if (blocker) {
      painter.highlight(blocker, colour);
    }
    if (shooter && this.reason === "bad-origin") {
      painter.line(shooter.pose, this.from, colour, 1, [2, 4]);
    }
    if (shooter) {
      painter.highlight(shooter, COLOURS.text);
      painter.label(shooter, shooter.name, COLOURS.text);
    }
    if (then && then.outline.chunks.length === 1) {
      painter.highlight(then, this.reason === "hit" ? colour : COLOURS.text);
      painter.label(
        then,
        hasMoved ? `${then.name} then` : then.name,
        COLOURS.text,
        isNowHigher ? "below" : "above",
      );
    }
    for (const { to, hits } of this.rays) {
      const end = this.#endOf(to, hits);
      painter.line(
        this.from,
        end,
        `${colour}33`,
        2 * (this.request.radius ?? 0) * painter.camera.scale || 1,
      );
      painter.line(end, to, `${colour}88`, 1, [4, 6]);
      painter.line(this.from, end, colour, 2);
      if (this.reason === "out-of-range") {
        painter.dot(end, 4, colour, true);
      }
      hits.forEach(({ point }) => painter.dot(point, 6, colour, false));
    }
    painter.dot(this.from, 4, colour, true);
  }
}
