// One open world: its playback, its view, its verdicts, and what is selected in it.

import { ask, RequestError } from "./api.js";
import { showBody, showNothing, showPose, showShot } from "./details.js";
import { byId, rounded } from "./dom.js";
import { COLOURS, kindOf } from "./paint.js";
import { Playback } from "./playback.js";
import { Shot } from "./shot.js";
import { connectTimeline } from "./timeline.js";
import { VerdictList } from "./verdict_list.js";
import { sizeOf, View } from "./view.js";

/** @typedef {import("./outline.js").Point} Point */

/** @type {(text: string | null) => number | undefined} */
const numberOf = (text) => (text && Number.isFinite(Number(text)) ? Number(text) : undefined);

export class Inspector {
  /** @type {Shot | undefined} */
  shot;
  /** The name of the selected collider. @type {string | undefined} */
  selected;
  /** The ray that is being dragged. @type {[Point, Point] | undefined} */
  aim;
  #message = "";
  #isFitted = false;
  /** What the panel describes. @type {import("collided").Collider | undefined} */
  #described;

  /**
   * @param {import("collided").World} world
   * @param {URLSearchParams} link as `link` makes it
   */
  constructor(world, link) {
    this.playback = new Playback(world, numberOf(link.get("at")));
    this.scene = this.playback.scene;
    this.view = new View(byId("view", HTMLCanvasElement), this.scene);
    this.verdicts = new VerdictList(world.name, (shot) => this.#choose(shot));
    connectTimeline(this);
    this.select(link.get("collider") ?? undefined);
    const [x, y, scale] = (link.get("view") ?? "").split(",").map(numberOf);
    if (x !== undefined && y !== undefined && scale !== undefined && scale > 0) {
      Object.assign(this.view.camera, { x, y, scale });
      this.#isFitted = true;
    }
    this.#linkedShot = numberOf(link.get("shot"));
    this.#followLink(!link.has("at"), !this.#isFitted).catch((error) => this.#report(error));
  }

  /** The number of a shot that a link named, until it has been fetched. @type {number | undefined} */
  #linkedShot;

  close() {
    this.playback.close();
    this.verdicts.close();
    this.view.canvas.getContext("2d")?.reset();
    this.select(undefined);
  }

  /** The moment, the selection and the view, for the address bar. */
  get link() {
    const { x, y, scale } = this.view.camera;
    const fields = {
      world: this.scene.world,
      at: this.playback.mode === "paused" ? this.playback.tick : undefined,
      shot: this.shot?.number ?? this.#linkedShot,
      collider: this.selected,
      view: this.#isFitted
        ? [x.toPrecision(9), y.toPrecision(9), scale.toPrecision(4)].map(Number)
        : undefined,
    };
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    return new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  }

  /** @param {number} number */
  async #fetchShot(number) {
    const { world } = this.scene;
    const { verdicts } = await ask("verdicts", { world, after: number - 1, limit: 1 });
    return verdicts[0]?.number === number ? new Shot(verdicts[0]) : undefined;
  }

  /** @type {(seek: boolean, fit: boolean) => Promise<void>} */
  async #followLink(seek, fit) {
    const number = this.#linkedShot;
    if (number === undefined) {
      return;
    }
    const shot = await this.#fetchShot(number);
    if (!shot) {
      this.#message = `The daemon no longer has shot ${number}. A recording keeps them all.`;
    } else if (shot.world !== undefined && this.playback.world.replay) {
      // The link was made while that round was live, and had the match's name.
      const { link } = this;
      link.set("world", shot.world);
      if (seek) {
        link.delete("at");
      }
      location.replace(`#${link}`);
    } else {
      await this.#showShot(shot, seek, fit);
    }
  }

  /** @param {unknown} error */
  #report(error) {
    this.#message = error instanceof Error ? error.message : String(error);
  }

  /** @param {string | undefined} name */
  select(name) {
    this.selected = name;
    this.shot = this.#linkedShot = undefined;
    this.#described = undefined;
    this.#message = "";
    this.verdicts.select(undefined);
    showNothing();
  }

  /** Follows the present, in which a past shot has no place. */
  goLive() {
    if (!this.playback.world.replay) {
      this.playback.mode = "live";
      this.select(this.selected);
    }
  }

  /** @param {Shot} shot */
  #choose(shot) {
    if (shot.world !== undefined && this.playback.world.replay) {
      location.hash = String(new URLSearchParams({ world: shot.world, shot: String(shot.number) }));
    } else {
      this.#showShot(shot, true, true).catch((error) => this.#report(error));
    }
  }

  /** @param {Shot} shot */
  #selectShot(shot) {
    this.select(undefined);
    this.shot = shot;
    this.verdicts.select(shot.number);
    showShot(shot);
  }

  /** @type {(shot: Shot, seek: boolean, fit: boolean) => Promise<void>} */
  async #showShot(shot, seek, fit) {
    this.#selectShot(shot);
    // A client may claim any time, also one that never was.
    const at =
      shot.reason === "too-old" && Number(shot.at) < this.playback.first ? shot.tick : shot.at;
    if (seek && at !== null) {
      this.playback.seek(at);
    }
    if (await this.#isOfEarlierRound(shot)) {
      if (this.shot === shot) {
        this.#message = "This shot is from before the clock was reset. A recording keeps its round.";
      }
      return;
    }
    shot.judged = shot.tick === null ? undefined : await this.playback.frameAt(shot.tick);
    const frame = (at !== null && (await this.playback.frameAt(at))) || this.playback.frame;
    if (fit && frame && this.shot === shot) {
      this.view.measure();
      this.view.camera.fit(shot.bounds(this.scene, frame), 0.6);
      this.#isFitted = true;
    }
  }

  /**
   * Asks again, since a live world may have been reset after the shot was listed.
   * @param {Shot} shot
   */
  async #isOfEarlierRound({ number, world }) {
    const mayBeStale = world === undefined && number !== undefined && !this.playback.world.replay;
    return (mayBeStale ? (await this.#fetchShot(number))?.world : world) !== undefined;
  }

  /** @param {Point} pixel */
  async click(pixel) {
    const { frame } = this.playback;
    const body = frame && this.view.pick(frame, pixel);
    this.select(body?.name);
    if (body?.collider.type === "compound") {
      const [x, y] = this.view.camera.toWorld(pixel);
      const found = await this.#askAboutShownTick("overlap", {
        shape: { type: "point", x, y },
        data: true,
      });
      if (this.selected === body.name) {
        showBody(
          body,
          found?.hits.find(({ name }) => name === body.name),
        );
        this.#described = body.collider;
      }
    }
  }

  /**
   * Traces a shot through what is shown. One that starts on a solid smaller than the ray is fired
   * by it: a shooter blocks nothing, so it must not be the level's walls.
   * @param {Point} start
   * @param {Point} end both pixels
   */
  async tryShot(start, end) {
    const { playback, view } = this;
    const body = playback.frame && view.pick(playback.frame, start);
    const length = Math.hypot(end[0] - start[0], end[1] - start[1]) / view.camera.scale;
    const isShooter = body && kindOf(body.collider) === "solid" && sizeOf(body) < length;
    const request = {
      from: view.camera.toWorld(start),
      to: view.camera.toWorld(end),
      shooter: isShooter ? body.name : undefined,
      without: [...view.hiddenTags],
      dry_run: true,
    };
    if (playback.mode !== "paused" && playback.world.tick !== null) {
      playback.seek(Math.floor(playback.tick));
    }
    const reply = await this.#askAboutShownTick("shoot", request);
    if (reply) {
      const at = playback.world.tick === null ? undefined : playback.tick;
      this.#selectShot(new Shot({ tick: null, request: { ...request, at }, reply }));
    }
  }

  /**
   * @template {"overlap" | "shoot"} Op
   * @param {Op} op
   * @param {object} fields
   */
  async #askAboutShownTick(op, fields) {
    const { mode, tick, world } = this.playback;
    const at = mode === "live" || world.tick === null ? undefined : tick;
    return ask(op, { world: world.name, at, ...fields }).catch((error) => {
      const isGone = error instanceof RequestError && error.code === "out-of-history";
      if (op === "shoot") {
        this.#report(
          isGone ? "The daemon no longer holds this tick. Go live, or replay a recording." : error,
        );
      }
    });
  }

  /** What the user should know about the picture, or "". */
  get hint() {
    const { frame, mode, tick, first, last, isExact, problem, world } = this.playback;
    if (this.#message || problem || !frame) {
      return this.#message || problem || "Loading…";
    }
    if (mode === "paused" && (tick < first || tick > last)) {
      return `Tick ${rounded(tick)} is no longer held; this is tick ${frame.tick}. A recording keeps every tick.`;
    }
    const isOld = mode !== "live" && !isExact && tick < (world.oldest ?? -Infinity);
    return isOld
      ? "Older than the daemon's history: interpolated from what this page fetched."
      : "";
  }

  /** @param {number} seconds since the last call */
  draw(seconds) {
    this.playback.advance(seconds);
    this.view.measure();
    const { frame } = this.playback;
    if (frame && !this.#isFitted && this.scene.level.size + frame.changed.size > 0) {
      this.view.fit(frame);
      this.#isFitted = true;
    }
    const actual = frame ?? { tick: null, changed: new Map() };
    const shown = this.shot?.asSeen(this.scene, actual) ?? actual;
    const painter = this.view.draw(shown, this.shot === undefined);
    this.shot?.draw(painter, this.scene, shown);
    const body = this.selected === undefined ? undefined : this.scene.find(shown, this.selected);
    if (body && body.collider !== this.#described) {
      showBody(body);
      this.#described = body.collider;
    }
    showPose(body);
    if (body) {
      painter.highlight(body, COLOURS.text);
    }
    if (this.aim) {
      const [from, to] = this.aim.map((pixel) => this.view.camera.toWorld(pixel));
      painter.line(from, to, COLOURS.text, 1.5, [6, 5]);
    }
  }
}
