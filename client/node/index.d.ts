// docs/protocol.md says what the fields mean. Replies may gain fields, codes and reasons.

export interface Options {
  /** HOST:PORT, [V6]:PORT or unix:PATH; 127.0.0.1:7421 by default. */
  address?: string;
  token?: string;
  /** The world of each request that names none, and what a proxy routes by. It need not exist yet. */
  world?: string;
  /** The longest wait for the connection or the next reply, in milliseconds; 10000 by default. */
  timeout?: number;
}

export type Point = readonly number[] | Float32Array | Float64Array | { x: number; y: number };
export type Vector = [x: number, y: number];
export type Names = readonly string[] | ReadonlySet<string>;
export type ByName<T> = Readonly<Record<string, T>> | ReadonlyMap<string, T>;
export type Fit = "exact" | "hull" | "rect" | "circle";
export interface Pose { x: number; y: number; angle: number }
export interface Rect { x: number; y: number; width: number; height: number }

export interface Geometry extends Partial<Pose> {
  type?: string;
  radius?: number;
  width?: number;
  height?: number;
  points?: readonly Point[];
  holes?: readonly (readonly Point[])[];
  rows?: readonly string[];
  cell?: number;
  parts?: readonly (Geometry & { label?: string })[];
}

export interface Collider extends Geometry {
  tags?: readonly string[];
  data?: unknown;
  sensor?: boolean;
  fit?: Fit;
}

/** A collider's name, an inline shape, or a collider's present shape at another pose. */
export type Shape = string | Collider | ({ name: string } & Partial<Pose>);

export interface InWorld { world?: string }
export interface Query extends InWorld { at?: number }
export interface Filtered extends Query { tags?: Names; without?: Names; ignore?: Names }
export interface Search extends Filtered { limit?: number }
export interface Tolerant extends Query { fit?: Fit; margin?: number }
export interface PointQuery extends Tolerant { name?: string; shape?: Shape }

export interface Done { ok: true }
export type Reply = Done & Record<string, unknown>;
export interface Limited extends Done { truncated?: boolean }
export interface Hit { name: string; part?: string }
export interface Impact extends Hit { t: number; point: Vector; normal: Vector; inside?: boolean }
export interface Neighbour extends Hit { distance: number; point: Vector; visible?: boolean }
export interface Hits<T> extends Limited { hits: T[] }
export interface SensorEvent { event: string; sensor: string; name: string }

export interface Collision extends Done {
  collide: boolean;
  distance?: number;
  closest?: [Vector, Vector];
  depth?: number;
  normal?: Vector;
  point?: Vector;
  part_a?: string;
  part_b?: string;
}

export interface Hull extends Done {
  hull: Vector[];
  area: number;
  bounds: Rect;
  circle: { x: number; y: number; radius: number };
  approximate?: boolean;
}

export interface Verdict extends Done {
  valid: boolean;
  reason: string;
  hit?: Impact;
  blocker?: Impact;
  pose?: Pose;
  distance?: number;
  gone?: boolean;
}

/** A failed request. `details` holds the error's other fields, such as `oldest`. */
export class CollidedError extends Error {
  constructor(code: string, message: string, details?: Record<string, unknown>);
  code: string;
  details: Record<string, unknown>;
}

/** No reply will come. Unless the code is `connect-failed`, the request may have run. */
export class ConnectionLost extends CollidedError {}

/** Makes a client, and waits until it is connected and its token is accepted. */
export function connect(options?: Options): Promise<Client>;

/** Requests are pipelined in the order of the calls. It connects whenever it needs to. */
export class Client {
  constructor(options?: Options);
  connect(): Promise<this>;
  /** Waits for the replies that are still owed, then closes. */
  close(): Promise<void>;
  /** Any operation. */
  call(op: string, fields?: Record<string, unknown>): Promise<Reply>;

  pointIn(fields: PointQuery & { point: Point }): Promise<Done & { inside: boolean }>;
  pointIn(fields: PointQuery & { points: readonly Point[] }): Promise<Done & { inside: boolean[] }>;
  pairCollide(fields: Tolerant & { a: Shape; b: Shape; detail?: boolean }): Promise<Collision>;
  hullOf(
    fields: Query & { name?: string; names?: Names; shape?: Shape; points?: readonly Point[] },
  ): Promise<Hull>;

  put(
    fields: InWorld & { keep_pose?: boolean } &
      ({ name: string; collider: Collider } | { colliders: ByName<Collider> }),
  ): Promise<Done & { count: number }>;
  move(fields: InWorld & { name: string } & Partial<Pose>): Promise<Done>;
  get(fields: Query & { name: string }): Promise<Done & { collider: Collider }>;
  delete(fields: InWorld & { name: string }): Promise<Done>;
  list(fields?: Search & { prefix?: string; after?: string }): Promise<Limited & { names: string[] }>;
  revert(fields: InWorld & { name: string }): Promise<Done>;

  overlap(fields: Search & { shape?: Shape; point?: Point; margin?: number }): Promise<Hits<Hit>>;
  pairs(fields?: Search): Promise<Limited & { pairs: [string, string][] }>;
  raycast(fields: Search & { from: Point; to: Point; all?: boolean }): Promise<Hits<Impact>>;
  sweep(fields: Search & { shape: Shape; by: Point; all?: boolean }): Promise<Hits<Impact>>;
  nearest(
    fields: Search & {
      point: Point;
      within?: number;
      cone?: { angle: number; spread: number };
      blockers?: Names;
    },
  ): Promise<Hits<Neighbour>>;

  worldCreate(
    fields: { world: string; base?: string; history?: number; ttl?: number; durable?: boolean },
  ): Promise<Done>;
  worldDrop(fields: { world: string }): Promise<Done>;
  /** Chooses the world of later requests, also after a reconnect. */
  use(fields: { world: string }): Promise<Done>;
  worlds(
    fields?: { after?: string; limit?: number },
  ): Promise<Limited & { worlds: { name: string; colliders: number; tick: number | null }[] }>;
  tick(
    fields: InWorld & {
      tick: number;
      poses?: ByName<readonly number[]>;
      teleports?: Names;
      skip_missing?: boolean;
      reset?: boolean;
    },
  ): Promise<Done & { events: SensorEvent[]; missing?: string[] }>;
  validateHit(
    fields: Filtered & {
      target: string;
      from: Point;
      to: Point;
      shooter?: string;
      reach?: number;
      range?: number;
      max_rewind?: number;
      radius?: number;
      margin?: number;
    },
  ): Promise<Verdict>;
  render(
    fields?: Filtered & {
      shot?: { from: Point; to: Point; radius?: number; shooter?: string };
      view?: Rect;
      show?: Names;
    },
  ): Promise<Done & { svg: string }>;

  /** Presents a token, which a reconnect then presents again. */
  auth(fields: InWorld & { token?: string }): Promise<Done & { access: string }>;
  reload(): Promise<Reply>;
  ping(): Promise<Done & { version: string; protocol: number }>;
  stats(): Promise<Reply>;
  help(fields?: { topic?: string }): Promise<Reply>;
}
