// Which moment of a world is shown, and the frames that show it.
//
// A live world's history is a second or two long, so the page also keeps the frames that it has
// fetched. A tick that the daemon still holds is shown exactly; an older one is interpolated.

import { RequestError, sleep } from "./api.js";
import { interpolate, Scene } from "./scene.js";

/** @typedef {import("./scene.js").Frame} Frame */

const POLL_MS = 33;
const RETRY_MS = 500;
/** The live view runs this far behind the newest frame, to have two to interpolate between. */
const DELAY_SECONDS = 0.1;
const DEFAULT_TICK_RATE = 60;
const MAX_FRAMES = 10000;
const MAX_KEPT_BODIES = 1e6;

export class Playback {
  /** @type {"live" | "playing" | "paused"} */
  mode = "live";
  tick = 0;
  speed = 1;
  /** Why the last fetch failed, or "". */
  problem = "";
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Frame | undefined} */
  #exact;
  #generation = 0;
  #open = true;

  /**
   * @param {import("collided").World} world kept up to date by the caller
   * @param {number} [at] the tick to start paused at
   */
  constructor(world, at) {
    this.world = world;
    this.scene = new Scene(world.name);
    if (at !== undefined || world.replay) {
      this.seek(at ?? this.first);
    }
    this.#poll();
  }

  close() {
    this.#open = false;
  }

  get first() {
    return Math.min(this.world.oldest ?? this.last, this.#frames[0]?.tick ?? Infinity);
  }

  get last() {
    return this.#frames.at(-1)?.tick ?? this.world.tick ?? 0;
  }

  /** Whether the frame is the daemon's own for the tick. */
  get isExact() {
    return this.mode === "paused" && this.#exact?.tick === this.tick;
  }

  /** @param {number} tick */
  seek(tick) {
    this.mode = "paused";
    this.tick = tick;
  }

  /** @param {number} ticks */
  step(ticks) {
    const whole = ticks > 0 ? Math.floor(this.tick) : Math.ceil(this.tick);
    this.seek(Math.min(Math.max(whole + ticks, this.first), this.last));
  }

  toggle() {
    if (this.mode !== "paused") {
      this.seek(Math.floor(this.tick));
    } else {
      this.mode = "playing";
      this.tick =
        this.world.replay && this.tick >= this.last ? this.first : Math.max(this.tick, this.first);
    }
  }

  /** @param {number} seconds since the last call */
  advance(seconds) {
    const rate = this.world.tick_rate || DEFAULT_TICK_RATE;
    if (this.mode === "live") {
      const lag = this.last - (this.world.tick_rate ? DELAY_SECONDS * rate : 0) - this.tick;
      const step = Math.abs(lag) > rate ? lag : seconds * (rate + 4 * lag);
      this.tick = Math.min(this.tick + step, this.last);
    } else if (this.mode === "playing") {
      this.tick = Math.min(this.tick + seconds * rate * this.speed, this.last);
      if (this.tick === this.last) {
        this.mode = this.world.replay ? "paused" : "live";
      }
    }
  }

  /** @returns {Frame | undefined} */
  get frame() {
    return this.world.replay || this.isExact ? this.#exact : this.#remembered(this.tick);
  }

  /**
   * The daemon's frame for a tick, else the page's, if either still has it.
   * @param {number} tick
   */
  async frameAt(tick) {
    const frame = await this.#fetch(tick);
    return frame ?? (tick >= this.first && tick <= this.last ? this.#remembered(tick) : undefined);
  }

  /** @param {number} tick */
  #remembered(tick) {
    const next = this.#frames.findIndex((frame) => frame.tick !== null && frame.tick > tick);
    return next > 0
      ? interpolate(this.#frames[next - 1], this.#frames[next], tick)
      : this.#frames.at(next);
  }

  /** @param {number} [at] */
  async #fetch(at) {
    const frame = await this.scene.fetch(at).catch((error) => {
      if (!(error instanceof RequestError && error.code === "out-of-history")) {
        throw error;
      }
    });
    if (this.scene.generation !== this.#generation) {
      this.#generation = this.scene.generation;
      this.#frames = [];
      this.#exact = undefined;
    }
    return frame ?? undefined;
  }

  /** @param {Frame} frame */
  #remember(frame) {
    const kept = Math.min(MAX_FRAMES, Math.ceil(MAX_KEPT_BODIES / (frame.changed.size + 1)));
    const last = this.#frames.at(-1)?.tick ?? null;
    if (frame.tick === null || last === null || frame.tick < last) {
      this.#frames = []; // the clock was reset, or has not started
    } else if (frame.tick === last) {
      this.#frames.pop();
    }
    this.#frames.push(frame);
    this.#frames.splice(0, this.#frames.length - kept);
  }

  async #fetchWhatIsShown() {
    const present = this.world.replay ? undefined : await this.#fetch();
    if (present) {
      this.#remember(present);
    }
    const isHeld = this.tick >= (this.world.oldest ?? Infinity) && this.tick <= this.last;
    if ((this.world.replay || this.mode === "paused") && this.#exact?.tick !== this.tick) {
      this.#exact = (isHeld && (await this.#fetch(this.tick))) || this.#exact;
    }
    if (this.world.replay && !this.#exact) {
      this.#exact = await this.#fetch();
    }
  }

  async #poll() {
    while (this.#open) {
      const pause = sleep(this.world.replay ? POLL_MS / 2 : POLL_MS);
      try {
        await this.#fetchWhatIsShown();
        this.problem = "";
      } catch (error) {
        this.problem = error instanceof Error ? error.message : String(error);
        await sleep(RETRY_MS);
      }
      await pause;
    }
  }
}
