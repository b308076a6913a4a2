// The picture of a world. What stands still is drawn to a backdrop, over several frames if it is
// large; until that is done, the last backdrop is shown, panned and scaled to fit.

import { Camera } from "./camera.js";
import { noBounds, posedBounds } from "./outline.js";
import { COLOURS, kindOf, Painter, tagColours } from "./paint.js";

/** @typedef {import("./scene.js").Body} Body */
/** @typedef {import("./scene.js").Frame} Frame */
/** @typedef {{canvas: HTMLCanvasElement, camera: Camera, key: string}} Backdrop */

const PIECES_PER_FRAME = 8000;
/** Movers are named when they are at least this many pixels across, and no more than so many. */
const NAMED_SIZE = 14;
const MOST_NAMED = 100;

/** @returns {Backdrop} */
const emptyBackdrop = () => ({
  canvas: document.createElement("canvas"),
  camera: new Camera(),
  key: "",
});

/** @param {Body} body */
export const sizeOf = ({ outline: { bounds } }) =>
  Math.max(bounds[2] - bounds[0], bounds[3] - bounds[1]);

export class View {
  camera = new Camera();
  /** @type {Set<string>} */
  hiddenTags = new Set();
  /** @type {Map<string, string>} */
  colours = new Map();
  #shown = emptyBackdrop();
  #next = emptyBackdrop();
  /** @type {Generator<number> | undefined} */
  #drawing;
  /** @type {Painter | undefined} */
  #painter;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./scene.js").Scene} scene
   */
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
  }

  /** @param {Iterable<Body>} bodies */
  #visible(bodies) {
    return [...bodies].filter(
      ({ collider }) => !collider.tags?.some((tag) => this.hiddenTags.has(tag)),
    );
  }

  /** @param {Frame} frame */
  #everything(frame) {
    return this.#visible([...this.scene.stillBodies(), ...this.scene.movingBodies(frame)]);
  }

  /** @param {Frame} frame */
  fit(frame) {
    const bounds = noBounds();
    this.#everything(frame).forEach((body) => posedBounds(body.pose, body.outline.bounds, bounds));
    this.camera.fit(bounds, 0.92);
  }

  /**
   * The smallest body under a pixel.
   * @param {Frame} frame
   * @param {import("./outline.js").Point} pixel
   * @returns {Body | undefined}
   */
  pick(frame, pixel) {
    const under = this.#everything(frame).filter((body) => this.#painter?.isUnder(body, pixel));
    return under.sort((a, b) => sizeOf(a) - sizeOf(b))[0];
  }

  /**
   * Solids go first, since they are opaque.
   * @param {Painter} painter
   * @param {Body[]} bodies
   */
  *#paint(painter, bodies) {
    for (const solid of [true, false]) {
      for (const body of bodies.filter(
        ({ collider }) => (kindOf(collider) === "solid") === solid,
      )) {
        yield* painter.body(
          body,
          this.colours.get(body.collider.tags?.at(-1) ?? "") ?? COLOURS.untagged,
        );
      }
    }
  }

  #updateBackdrop() {
    const key = JSON.stringify([
      this.camera,
      this.scene.revision,
      [...this.hiddenTags],
      devicePixelRatio,
    ]);
    if (!this.#drawing && key !== this.#shown.key) {
      Object.assign(this.#next, { key, camera: this.camera.clone() });
      const painter = new Painter(this.#next.canvas, this.#next.camera);
      this.#drawing = this.#paint(painter, this.#visible(this.scene.stillBodies()));
    }
    for (let pieces = 0; this.#drawing && pieces < PIECES_PER_FRAME;) {
      const step = this.#drawing.next();
      pieces += step.value;
      if (step.done) {
        this.#drawing = undefined;
        [this.#shown, this.#next] = [this.#next, this.#shown];
      }
    }
  }

  /**
   * Takes the canvas's size, and the scene's tags and direction of y.
   */
  measure() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this.camera, {
      width: width || 1,
      height: height || 1,
      flip: this.scene.yDown ? 1 : -1,
    });
    if (this.colours.size !== this.scene.tags.size) {
      this.colours = tagColours(this.scene.tags);
    }
  }

  /**
   * @param {Frame} frame
   * @param {boolean} named whether movers get their names
   * @returns {Painter} for drawing on top
   */
  draw(frame, named) {
    this.#updateBackdrop();
    const painter = (this.#painter = new Painter(this.canvas, this.camera));
    const { canvas, camera } = this.#shown;
    const [left, top] = this.camera.toScreen(camera.toWorld([0, 0]));
    const zoom = this.camera.scale / camera.scale;
    painter.useScreen().drawImage(canvas, left, top, camera.width * zoom, camera.height * zoom);
    const movers = this.#visible(this.scene.movingBodies(frame));
    Array.from(this.#paint(painter, movers));
    const large = movers.filter((body) => named && sizeOf(body) * this.camera.scale >= NAMED_SIZE);
    for (const body of large.length <= MOST_NAMED ? large : []) {
      painter.label(body, body.name, COLOURS.untagged);
    }
    return painter;
  }
}
