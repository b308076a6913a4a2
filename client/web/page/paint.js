// Drawing bodies and annotations on a canvas.

import { posedBounds, transform } from "./outline.js";

/** @typedef {import("./scene.js").Body} Body */
/** @typedef {import("./outline.js").Point} Point */

export const COLOURS = {
  page: "#0d1117",
  text: "#e3e9f2",
  untagged: "#94a1b4",
  terrain: "#7f93b5",
  good: "#56d68a",
  bad: "#ff7b72",
  warn: "#ffb454",
};

/** No red or green, which stand for verdicts. */
const TAG_COLOURS = ["#5aa9ff", "#e0b35a", "#c792ea", "#4fd1c5", "#f08fc0", "#d9895b", "#a3a8ff"];
const DASHES = { solid: [], sensor: [7, 4], marker: [0.5, 4] };
/** Above this many pieces a body is a tile layer, whose inner edges are not drawn. */
const MOST_OUTLINED = 32;
const MOST_ARROWS = 500;

/**
 * Terrain covers most of the picture, so it gets the quiet colour.
 * @param {Set<string>} tags
 */
export function tagColours(tags) {
  let next = 0;
  const colourOf = (/** @type {string} */ tag) =>
    /^(wall|collision|solid|ground)s?$/i.test(tag)
      ? COLOURS.terrain
      : TAG_COLOURS[next++ % TAG_COLOURS.length];
  return new Map([...tags].map((tag) => [tag, colourOf(tag)]));
}

/** @param {import("collided").Collider} collider */
export const kindOf = ({ sensor, solid }) =>
  sensor ? "sensor" : solid === false ? "marker" : "solid";

export class Painter {
  /**
   * Clears the canvas, at the camera's size.
   * @param {HTMLCanvasElement} canvas
   * @param {import("./camera.js").Camera} camera
   */
  constructor(canvas, camera) {
    const [width, height] = [camera.width, camera.height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    this.camera = camera;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.useScreen().clearRect(0, 0, camera.width, camera.height);
    Object.assign(this.context, {
      lineCap: "round",
      lineJoin: "round",
      font: "12px system-ui, sans-serif",
    });
  }

  useScreen() {
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    return this.context;
  }

  /** @type {(pose: Body["pose"], colour: string, width: number, dash: number[]) => void} */
  #usePose(pose, colour, width, dash) {
    const { scale, flip } = this.camera;
    const context = this.useScreen();
    context.translate(...this.camera.toScreen(pose));
    context.scale(scale, scale * flip);
    context.rotate(pose[2]);
    context.strokeStyle = colour;
    context.lineWidth = width / scale;
    context.setLineDash(dash.map((length) => length / scale));
  }

  /** @param {Body} body */
  #chunksInView({ outline, pose }) {
    return outline.chunks.filter((chunk) => this.camera.sees(posedBounds(pose, chunk.bounds)));
  }

  /**
   * Yields the number of pieces after each chunk, so that the caller may go on in a later frame.
   * @param {Body} body
   * @param {string} colour
   */
  *body(body, colour) {
    const kind = kindOf(body.collider);
    const [x0, y0, x1, y1] = body.outline.bounds;
    const chunks = this.#chunksInView(body);
    if (chunks.length > 0 && Math.max(x1 - x0, y1 - y0) * this.camera.scale < 3) {
      const [left, bottom, right, top] = posedBounds(body.pose, body.outline.bounds);
      this.dot(
        [(left + right) / 2, (bottom + top) / 2],
        kind === "solid" ? 1.5 : 3,
        colour,
        kind === "solid",
      );
      yield 1;
      return;
    }
    const isLayer = body.outline.count > MOST_OUTLINED;
    const fill = `color-mix(in srgb, ${colour} ${isLayer ? 42 : 55}%, ${COLOURS.page})`;
    for (const chunk of chunks) {
      this.#usePose(body.pose, colour, 1.25, DASHES[kind]);
      this.context.stroke(chunk.lines);
      if (kind !== "marker") {
        this.context.fillStyle = kind === "solid" ? fill : `${colour}1c`;
        this.context.fill(chunk.area, body.collider.type === "polygon" ? "evenodd" : "nonzero");
      }
      if (!isLayer || chunks.length < 100) {
        // In a layer this only covers the hairlines that antialiasing leaves between chunks.
        this.context.strokeStyle = isLayer && kind === "solid" ? fill : colour;
        this.context.stroke(chunk.area);
      }
      yield chunk.count;
    }
    this.#oneWayArrows(body, colour);
  }

  /** @type {(body: Body, colour: string) => void} */
  #oneWayArrows({ outline, pose }, colour) {
    const inView = outline.oneWay.filter(({ point }) =>
      this.camera.sees(posedBounds(pose, [...point, ...point])),
    );
    const size = 6 / this.camera.scale;
    for (const { point, normal } of inView.length <= MOST_ARROWS ? inView : []) {
      const [x, y] = transform(pose, point);
      const angle = pose[2] + Math.atan2(normal[1], normal[0]);
      for (const side of [size, -size]) {
        this.line(
          transform([x, y, angle], [0, side]),
          transform([x, y, angle], [size, 0]),
          colour,
          1.5,
        );
      }
    }
  }

  /** @type {(body: Body, colour: string, dash?: number[]) => void} */
  highlight(body, colour, dash = []) {
    this.#usePose(body.pose, colour, 2, dash);
    for (const chunk of body.outline.count > MOST_OUTLINED ? [] : this.#chunksInView(body)) {
      this.context.stroke(chunk.area);
      this.context.stroke(chunk.lines);
    }
  }

  /** @type {(from: readonly number[], to: readonly number[], colour: string, width: number, dash?: number[]) => void} */
  line(from, to, colour, width, dash = []) {
    const context = this.#beginPath(colour, width, dash);
    context.moveTo(...this.camera.toScreen(from));
    context.lineTo(...this.camera.toScreen(to));
    context.stroke();
  }

  /** @type {(point: readonly number[], radius: number, colour: string, filled: boolean) => void} */
  dot(point, radius, colour, filled) {
    const context = this.#beginPath(colour, radius > 3 ? 2 : 1, []);
    context.arc(...this.camera.toScreen(point), radius, 0, 2 * Math.PI);
    context[filled ? "fill" : "stroke"]();
  }

  /**
   * @param {Body} body
   * @param {string} text
   * @param {string} colour
   * @param {"above" | "below"} side
   */
  label(body, text, colour, side = "above") {
    const [x0, y0, x1, y1] = posedBounds(body.pose, body.outline.bounds);
    const [x, y] = this.camera.toScreen([(x0 + x1) / 2, (y0 + y1) / 2]);
    const reach = ((y1 - y0) / 2) * this.camera.scale + 11;
    const context = this.#beginPath(COLOURS.page, 4, []);
    Object.assign(context, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
    context.strokeText(text, x, side === "above" ? y - reach : y + reach);
    context.fillText(text, x, side === "above" ? y - reach : y + reach);
  }

  /** @type {(colour: string, width: number, dash: number[]) => CanvasRenderingContext2D} */
  #beginPath(colour, width, dash) {
    const context = Object.assign(this.useScreen(), {
      strokeStyle: colour,
      fillStyle: colour,
      lineWidth: width,
    });
    context.setLineDash(dash);
    context.beginPath();
    return context;
  }

  /**
   * Whether a body that was drawn is under a pixel.
   * @param {Body} body
   * @param {Point} pixel
   */
  isUnder(body, [x, y]) {
    const chunks = this.#chunksInView(body);
    if (chunks.length > 0) {
      this.#usePose(body.pose, COLOURS.text, 8, []);
    }
    const [left, top] = [x * devicePixelRatio, y * devicePixelRatio];
    return chunks.some(
      ({ area, lines }) =>
        this.context.isPointInPath(area, left, top) ||
        [area, lines].some((path) => this.context.isPointInStroke(path, left, top)),
    );
  }
}
