// The mapping between world coordinates and the view's CSS pixels.

/** @typedef {import("./outline.js").Point} Point */
/** @typedef {import("./outline.js").Bounds} Bounds */

const MIN_SCALE = 1e-10;
const MAX_SCALE = 1e7;

export class Camera {
  /** The world point in the middle of the view. */
  x = 0;
  y = 0;
  /** Pixels to a unit. */
  scale = 1;
  /** 1 where y points down the screen, and -1 where it points up. */
  flip = -1;
  width = 1;
  height = 1;

  /** @type {(point: readonly number[]) => Point} */
  toScreen([x, y]) {
    return [
      this.width / 2 + (x - this.x) * this.scale,
      this.height / 2 + (y - this.y) * this.scale * this.flip,
    ];
  }

  /** @type {(pixel: Point) => Point} */
  toWorld([x, y]) {
    return [
      this.x + (x - this.width / 2) / this.scale,
      this.y + ((y - this.height / 2) / this.scale) * this.flip,
    ];
  }

  /** @param {Bounds} bounds */
  sees([x0, y0, x1, y1]) {
    const [across, up] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return x1 >= this.x - across && x0 <= this.x + across && y1 >= this.y - up && y0 <= this.y + up;
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    [this.x, this.y] = this.toWorld([this.width / 2 - dx, this.height / 2 - dy]);
  }

  /**
   * @param {number} factor
   * @param {Point} pixel stays where it is
   */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const point = this.toWorld(pixel);
    this.scale = Math.min(Math.max(this.scale * factor, MIN_SCALE), MAX_SCALE);
    const [x, y] = this.toScreen(point);
    this.pan(pixel[0] - x, pixel[1] - y);
  }

  /**
   * @param {Bounds} bounds
   * @param {number} fraction of the view that they fill
   */
  fit([x0, y0, x1, y1], fraction) {
    if (x0 <= x1) {
      const scale = fraction * Math.min(this.width / (x1 - x0), this.height / (y1 - y0));
      Object.assign(this, {
        x: (x0 + x1) / 2,
        y: (y0 + y1) / 2,
        scale: scale < MAX_SCALE ? scale : 20,
      });
    }
  }

  clone() {
    return Object.assign(new Camera(), this);
  }
}
