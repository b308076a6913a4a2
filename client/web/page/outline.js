// A collider's shape as canvas paths, in its own frame.

/** @typedef {import("collided").Collider} Collider */
/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number]} Pose x, y and angle */
/** @typedef {[number, number, number, number]} Bounds least x and y, then greatest */

/**
 * A large shape is cut into chunks, so that it can be culled, and drawn over several frames.
 * @typedef {{area: Path2D, lines: Path2D, bounds: Bounds, count: number}} Chunk
 */
const CHUNK_SIZE = 128;

/** @returns {Bounds} */
export const noBounds = () => [Infinity, Infinity, -Infinity, -Infinity];

/**
 * @param {Bounds} bounds
 * @param {readonly number[]} point
 */
export function extend(bounds, [x, y], radius = 0) {
  bounds[0] = Math.min(bounds[0], x - radius);
  bounds[1] = Math.min(bounds[1], y - radius);
  bounds[2] = Math.max(bounds[2], x + radius);
  bounds[3] = Math.max(bounds[3], y + radius);
}

/** @type {(pose: Pose, point: readonly number[]) => Point} */
export function transform([x, y, angle], [u, v]) {
  const [cos, sin] = angle === 0 ? [1, 0] : [Math.cos(angle), Math.sin(angle)];
  return [x + cos * u - sin * v, y + sin * u + cos * v];
}

/** @type {(bounds: Bounds) => Point[]} */
const corners = ([x0, y0, x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

/** @type {(pose: Pose, bounds: Bounds, into?: Bounds) => Bounds} */
export function posedBounds(pose, bounds, into = noBounds()) {
  corners(bounds).forEach((corner) => extend(into, transform(pose, corner)));
  return into;
}

/** @type {(shape: {x?: number, y?: number, angle?: number}) => Pose} */
export const poseOf = ({ x = 0, y = 0, angle = 0 }) => [x, y, angle];

/** @type {(a: Point, b: Point, c: Point) => number} */
const cross = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/**
 * Andrew's monotone chain.
 * @param {Point[]} points
 */
function convexHull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, [...sorted].reverse()].flatMap((half) => {
    /** @type {Point[]} */
    const chain = [];
    for (const point of half) {
      while (
        chain.length > 1 &&
        cross(chain[chain.length - 2], chain[chain.length - 1], point) <= 0
      ) {
        chain.pop();
      }
      chain.push(point);
    }
    return chain;
  });
}

export class Outline {
  /** @type {Chunk[]} */
  chunks = [];
  bounds = noBounds();
  /** How many convex pieces or rings it has. */
  count = 0;
  /**
   * The middle of each one-way piece's solid side, and the direction that it faces.
   * @type {{point: Point, normal: Point}[]}
   */
  oneWay = [];
  #maskRows = 0;
  /** @type {Bounds[]} */
  #unmarked = [];

  /**
   * Adds a shape, or the next page of a compound's parts or of a mask's rows.
   * @param {Collider} shape
   */
  add(shape) {
    for (const part of shape.parts ?? []) {
      this.#addPart(part, poseOf(part), 0);
      this.#addOneWay(
        part.one_way && transform([0, 0, part.angle ?? 0], /** @type {Point} */ (part.one_way)),
        shape,
      );
    }
    this.#addPart(shape, [0, 0, 0], this.#maskRows);
    this.#addOneWay(undefined, shape);
    this.#maskRows += shape.rows?.length ?? 0;
    return this;
  }

  /**
   * Marks the pieces added since the last call, if they or their collider are one-way.
   * @param {readonly number[] | undefined} side
   * @param {Collider} collider
   */
  #addOneWay(side, collider) {
    const [dx, dy] = side ?? /** @type {Point | undefined} */ (collider.one_way) ?? [0, 0];
    const length = Math.hypot(dx, dy);
    for (const [x0, y0, x1, y1] of length > 0 ? this.#unmarked : []) {
      /** @type {Point} */
      const normal = [dx / length, dy / length];
      const reach = Math.min(
        ...[(x1 - x0) / normal[0], (y1 - y0) / normal[1]].map((n) => Math.abs(n) || Infinity),
      );
      const half = Number.isFinite(reach) ? reach / 2 : 0;
      this.oneWay.push({
        point: [(x0 + x1) / 2 + normal[0] * half, (y0 + y1) / 2 + normal[1] * half],
        normal,
      });
    }
    this.#unmarked = [];
  }

  /**
   * @param {Collider} shape
   * @param {Pose} pose
   * @param {number} firstRow
   */
  #addPart(shape, pose, firstRow) {
    const { width = 0, height = 0, radius = 0, cell = 1 } = shape;
    const posed = (/** @type {Point[]} */ points) => points.map((point) => transform(pose, point));
    const points = posed(/** @type {Point[]} */ (shape.points ?? []));
    switch (shape.type) {
      case "point":
      case "circle":
        return this.#addCapsule([pose[0], pose[1]], [pose[0], pose[1]], radius);
      case "capsule":
        return this.#addCapsule(points[0], points[1], radius);
      case "rect":
        return this.#addRings(posed(corners([0, 0, width, height])));
      case "box":
        return this.#addRings(posed(corners([-width / 2, -height / 2, width / 2, height / 2])));
      case "polygon":
        return this.#addRings(points, .../** @type {Point[][]} */ (shape.holes ?? []).map(posed));
      case "hull":
        return this.#addRings(convexHull(points));
      case "polyline":
        return trace(this.#chunkFor(points).lines, points);
      case "mask":
        return shape.rows?.forEach((row, i) => {
          for (const { index, 0: run } of row.matchAll(/[^.0 ]+/g)) {
            const cells = [index, firstRow + i, index + run.length, firstRow + i + 1];
            this.#addRings(posed(corners(/** @type {Bounds} */ (cells.map((n) => n * cell)))));
          }
        });
    }
  }

  /** @param {Point[]} points */
  #chunkFor(points, radius = 0) {
    if (this.count++ % CHUNK_SIZE === 0) {
      this.chunks.push({ area: new Path2D(), lines: new Path2D(), bounds: noBounds(), count: 0 });
    }
    const chunk = this.chunks[this.chunks.length - 1];
    chunk.count++;
    const piece = noBounds();
    for (const point of points) {
      [piece, chunk.bounds, this.bounds].forEach((bounds) => extend(bounds, point, radius));
    }
    this.#unmarked.push(piece);
    return chunk;
  }

  /**
   * Outlines run one way and holes the other, so that parts that overlap fill as their union.
   * @param {...Point[]} rings
   */
  #addRings(...rings) {
    const chunk = this.#chunkFor(rings[0]);
    rings.forEach((ring, i) => {
      const area = ring.reduce(
        (sum, point, j) => sum + cross(ring[0], ring.at(j - 1) ?? point, point),
        0,
      );
      trace(area === 0 ? chunk.lines : chunk.area, area > 0 === (i === 0) ? ring : ring.reverse());
      chunk.area.closePath();
    });
  }

  /**
   * @param {Point} a
   * @param {Point} b
   * @param {number} radius
   */
  #addCapsule(a, b, radius) {
    const chunk = this.#chunkFor([a, b], radius);
    if (radius === 0) {
      return trace(chunk.lines, [a, b]);
    }
    const left = Math.atan2(b[1] - a[1], b[0] - a[0]) + Math.PI / 2;
    chunk.area.moveTo(...transform([...a, left], [radius, 0]));
    chunk.area.arc(...a, radius, left, left + Math.PI);
    chunk.area.arc(...b, radius, left + Math.PI, left + 2 * Math.PI);
    chunk.area.closePath();
  }
}

/** @type {(path: Path2D, points: Point[]) => void} */
function trace(path, points) {
  points.forEach((point, i) => (i === 0 ? path.moveTo(...point) : path.lineTo(...point)));
}
