// The page's copy of one world: the level as it was first fetched, and frames of what has changed.

import { ask } from "./api.js";
import { Outline, poseOf } from "./outline.js";

/**
 * @typedef {object} Body
 * @property {string} name
 * @property {import("collided").Collider} collider without its parts or rows
 * @property {Outline} outline
 * @property {import("./outline.js").Pose} pose
 */

/**
 * The world at one time: the level, but for `changed`, in which null stands for a deleted body.
 * @typedef {{tick: number | null, changed: Map<string, Body | null>}} Frame
 */

export class Scene {
  /** @type {Map<string, Body>} */
  level = new Map();
  /**
   * The names in the level that differ in some frame. The others can be drawn once and kept.
   * @type {Set<string>}
   */
  moving = new Set();
  /** @type {Set<string>} */
  tags = new Set();
  /** Counts the changes to `level` and `moving`. */
  revision = 0;
  /** Counts the times that the level was fetched. Frames of an earlier one don't fit it. */
  generation = 0;
  yDown = false;
  /** @type {Map<string, Body | null>} */
  #changed = new Map();
  /** @type {number | undefined} */
  #version;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {string} world */
  constructor(world) {
    this.world = world;
  }

  /**
   * The world at a tick, or now. Each fetch is a difference from the last, so they take turns.
   * @param {number} [at]
   */
  fetch(at) {
    const frame = this.#queue.then(() => this.#fetchPages(at));
    this.#queue = frame.catch(() => {});
    return frame;
  }

  /** @type {(at?: number) => Promise<Frame>} */
  async #fetchPages(at) {
    for (let isLevel = false; ;) {
      const page = await ask("changes", { world: this.world, since: this.#version, at });
      this.#version = page.version;
      if (page.full) {
        isLevel = true;
        this.generation++;
        this.yDown = page.y_down ?? false;
        [this.level, this.moving, this.#changed].forEach((held) => held.clear());
      }
      this.#apply(page, isLevel);
      if (!page.more) {
        return { tick: page.tick, changed: new Map(this.#changed) };
      }
    }
  }

  /**
   * @param {import("collided").Changes} page
   * @param {boolean} isLevel
   */
  #apply(page, isLevel) {
    const held = (/** @type {string} */ name) => this.#changed.get(name) ?? this.level.get(name);
    for (const [name, collider] of Object.entries(page.colliders)) {
      const outline = (name === page.continued && held(name)?.outline) || new Outline();
      const brief = { ...collider, parts: undefined, rows: undefined };
      const body = {
        name,
        collider: brief,
        outline: outline.add(collider),
        pose: poseOf(collider),
      };
      collider.tags?.forEach((tag) => this.tags.add(tag));
      if (isLevel) {
        this.level.set(name, body);
        this.revision++;
      } else {
        this.#change(name, body);
      }
    }
    for (const [name, [x, y, angle = 0]] of Object.entries(page.poses)) {
      const body = held(name);
      this.#change(name, body ? { ...body, pose: [x, y, angle] } : null);
    }
    page.deleted.forEach((name) => this.#change(name, null));
  }

  /**
   * @param {string} name
   * @param {Body | null} body
   */
  #change(name, body) {
    if (this.level.has(name) && !this.moving.has(name)) {
      this.moving.add(name);
      this.revision++;
    }
    if (body !== null || this.level.has(name)) {
      this.#changed.set(name, body);
    } else {
      this.#changed.delete(name);
    }
  }

  /**
   * @param {Frame} frame
   * @param {string} name
   */
  find(frame, name) {
    return frame.changed.has(name) ? frame.changed.get(name) : this.level.get(name);
  }

  *stillBodies() {
    for (const body of this.level.values()) {
      if (!this.moving.has(body.name)) {
        yield body;
      }
    }
  }

  /** @param {Frame} frame */
  *movingBodies(frame) {
    for (const name of new Set([...this.moving, ...frame.changed.keys()])) {
      const body = this.find(frame, name);
      if (body) {
        yield body;
      }
    }
  }
}

/**
 * The frame at a tick between two others. As in the daemon, bodies turn the shorter way.
 * @type {(early: Frame, late: Frame, tick: number) => Frame}
 */
export function interpolate(early, late, tick) {
  const fraction = (tick - Number(early.tick)) / (Number(late.tick) - Number(early.tick));
  const changed = new Map(early.changed);
  for (const [name, body] of early.changed) {
    const next = late.changed.get(name);
    if (body && next && next !== body) {
      const [dx, dy, turn] = next.pose.map((value, i) => value - body.pose[i]);
      const shorter = turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
      const [x, y, angle] = body.pose;
      changed.set(name, {
        ...body,
        pose: [x + dx * fraction, y + dy * fraction, angle + shorter * fraction],
      });
    }
  }
  return { tick, changed };
}
