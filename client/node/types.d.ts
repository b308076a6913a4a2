// The fields and replies of each operation. Replies may gain members and values.
// Generated from the operation table by `make generate`. Do not edit.

export type Point = readonly number[] | Float32Array | Float64Array | { x: number; y: number };
export type Vector = [x: number, y: number];
/** [x, y] or [x, y, angle]. */
export type Placement = Point | Pose;
export type Names = readonly string[] | ReadonlySet<string>;
export type ByName<T> = Readonly<Record<string, T>> | ReadonlyMap<string, T>;
/** A collider's name, an inline shape, or a collider's present shape at another pose. */
export type Shape = string | Collider | ({ name: string } & Partial<Pose>);

export interface Done { ok: true }
export type Reply = Done & Record<string, unknown>;

export interface Operations {
  /** Is a point in a collider or shape? */
  pointIn(fields: PointInFields & { point: Point }): Promise<Done & { inside: boolean }>;
  /** Is a point in a collider or shape? */
  pointIn(
    fields: PointInFields & { points: readonly Point[] },
  ): Promise<Done & { inside: boolean[] }>;
  /** Is a point in a collider or shape? */
  pointIn(fields?: PointInFields): Promise<Inside>;
  /** Do two colliders or shapes touch or overlap? */
  pairCollide(fields: PairCollideFields): Promise<Collision>;
  /** Set a collider's pose. */
  move(fields: MoveFields): Promise<Done>;
  /** Move colliders as far as the world lets them, sliding along what they meet. */
  slide(fields: SlideFields): Promise<Slid>;
  /** Apply poses, all or none, and record the world in history. */
  tick(fields: TickFields): Promise<Ticked>;
  /** Did this shot hit, in the world as the shooter saw it? */
  validateHit(fields: ValidateHitFields): Promise<Verdict>;
  /** What does this shot hit, in the world as the shooter saw it? */
  shoot(fields: ShootFields): Promise<Shots>;
  /** A world's shots with their replies: all of a replay's, or a live match's recent ones. */
  verdicts(fields?: VerdictsFields): Promise<Verdicts>;
  /** What touches a shape or a point? Finds sensors too. */
  overlap(fields?: OverlapFields): Promise<Overlaps>;
  /** What does a ray hit first? */
  raycast(fields: RaycastFields): Promise<Impacts>;
  /** Where does a moving shape stop? */
  sweep(fields: SweepFields): Promise<Impacts>;
  /** What is nearest to a point? */
  nearest(fields: NearestFields): Promise<Neighbours>;
  /** Who can see whom? */
  visible(fields: VisibleFields): Promise<Sightings>;
  /** Which colliders touch each other? */
  pairs(fields?: PairsFields): Promise<Pairs>;
  /** The convex hull, bounding box and smallest enclosing circle. */
  hullOf(fields?: HullOfFields): Promise<Hull>;
  /** Add or replace colliders, all or none. */
  put(fields?: PutFields): Promise<Count>;
  /** Change some of a collider's fields, and keep the rest and its pose. */
  update(fields: UpdateFields): Promise<Done>;
  /** A collider, in the form that put takes. */
  get(fields: GetFields): Promise<Stored>;
  /** Remove a collider. */
  delete(fields: DeleteFields): Promise<Done>;
  /** Give back a collider as its file has it, or as its world's base had it. */
  revert(fields: RevertFields): Promise<Done>;
  /** The names of a world's colliders. */
  list(fields?: ListFields): Promise<Listing>;
  /** For a viewer: a world's colliders once, and then what has changed. */
  changes(fields?: ChangesFields): Promise<Changes>;
  /** Draw a world as SVG. */
  render(fields?: RenderFields): Promise<Picture>;
  /** Create a world, empty or as a copy of another. */
  worldCreate(fields: WorldCreateFields): Promise<Done>;
  /** Choose this connection's world. */
  use(fields: UseFields): Promise<Done>;
  /** Remove a world and all that is in it. */
  worldDrop(fields: WorldDropFields): Promise<Done>;
  /** The worlds. */
  worlds(fields?: WorldsFields): Promise<Worlds>;
  /** Read the files again, all or nothing, keeping clients' changes. */
  reload(): Promise<Reloaded & Reply>;
  /** Give a token. */
  auth(fields?: AuthFields): Promise<Access>;
  /** Is the daemon there? */
  ping(): Promise<Version>;
  /** Counts, latencies, memory and connections. */
  stats(): Promise<Stats & Reply>;
  /** The operations, or all about one. */
  help(fields?: HelpFields): Promise<Help & Reply>;
}

export interface PointInFields {
  /** the collider; or give shape */
  name?: string;
  /** the point; or give points */
  point?: Point;
  /** a shape, in place of name */
  shape?: Shape;
  /** several points, in place of point */
  points?: readonly Point[];
  /** collide as exact, hull, rect or circle, whatever its own fit */
  fit?: Fit;
  /** a gap of at most this much counts as touching */
  margin?: number;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface PairCollideFields {
  /** the first shape */
  a: Shape;
  /** the second shape */
  b: Shape;
  /** both collide as exact, hull, rect or circle */
  fit?: Fit;
  /** a gap of at most this much counts as touching */
  margin?: number;
  /** also say how far apart, or how deep */
  detail?: boolean;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface MoveFields {
  /** the collider */
  name: string;
  /** the new x; left out, it stays */
  x?: number;
  /** the new y; left out, it stays */
  y?: number;
  /** the new angle in radians; left out, it stays */
  angle?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface SlideFields {
  /** names to [dx,dy], or to objects with by, or with to and max */
  moves: ByName<Point | Move>;
  /** how far a mover is pushed out of a blocker: by default its diameter */
  max_push?: number;
  /** the direction against gravity; without it nothing is ground */
  up?: Point;
  /** the steepest ground, in radians: 0.8 by default */
  max_slope?: number;
  /** the highest ledge that a mover on the ground climbs */
  step?: number;
  /** how far a mover is pulled down to stay on the ground */
  snap?: number;
  /** first follow what each mover stood on at the last tick */
  carry?: boolean;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** give each hit its part's data, else its collider's */
  data?: boolean;
  /** the world, in place of the client's own */
  world?: string;
}

export interface TickFields {
  /** the tick's number, above the last */
  tick: number;
  /** names to [x,y] or [x,y,angle] */
  poses?: ByName<Placement>;
  /** names that jumped, and are not interpolated */
  teleports?: Names;
  /** pass over names that don't exist, instead of failing */
  skip_missing?: boolean;
  /** first clear the clock and the history */
  reset?: boolean;
  /** the world, in place of the client's own */
  world?: string;
}

export interface ValidateHitFields {
  /** the collider that is claimed to be hit */
  target: string;
  /** where the shot starts */
  from: Point;
  /** where it ends */
  to: Point;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** who fired: never hit, and taken as it is now */
  shooter?: string;
  /** how far from may be from the shooter; needs shooter */
  reach?: number;
  /** in the shooter's frame; by default the centroid of its largest part */
  eye?: Point;
  /** how far the contact may be from from */
  range?: number;
  /** how many ticks at may be before the newest */
  max_rewind?: number;
  /** the projectile's radius; without it, a ray */
  radius?: number;
  /** a miss by at most this much counts as contact */
  margin?: number;
  /** tags, one of which the target must have */
  targets?: Names;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** neither record nor list this shot */
  dry_run?: boolean;
  /** on a replay: judge at the moment when this numbered shot was */
  verdict?: number;
  /** on a replay: judge as if this tick were the newest */
  now?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface ShootFields {
  /** where the shot starts */
  from: Point;
  /** where it ends; or give pellets */
  to?: Point;
  /** where each of several paths ends, in place of to */
  pellets?: readonly Point[];
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the tick at which a projectile that left at at arrives */
  until?: number;
  /** how many things it goes through: 0 by default */
  pierce?: number;
  /** who fired: never hit, and taken as it is now */
  shooter?: string;
  /** how far from may be from the shooter; needs shooter */
  reach?: number;
  /** in the shooter's frame; by default the centroid of its largest part */
  eye?: Point;
  /** how far the contact may be from from */
  range?: number;
  /** how many ticks at may be before the newest */
  max_rewind?: number;
  /** the projectile's radius; without it, a ray */
  radius?: number;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** give each hit its part's data, else its collider's */
  data?: boolean;
  /** neither record nor list this shot */
  dry_run?: boolean;
  /** on a replay: judge at the moment when this numbered shot was */
  verdict?: number;
  /** on a replay: judge as if this tick were the newest */
  now?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface VerdictsFields {
  /** only shots numbered above this, for paging */
  after?: number;
  /** only shots numbered below this, and the last of them rather than the first */
  before?: number;
  /** the most items to give: 1000 by default, 100000 at most */
  limit?: number;
  /** only shots by this collider */
  shooter?: string;
  /** only shots that claim or hit this collider */
  target?: string;
  /** only shots with this reason */
  reason?: string;
  /** the world, in place of the client's own */
  world?: string;
}

export interface OverlapFields {
  /** the shape; or give point */
  shape?: Shape;
  /** a point, in place of shape */
  point?: Point;
  /** a gap of at most this much counts as touching */
  margin?: number;
  /** the most items to give: 1000 by default, 100000 at most */
  limit?: number;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** give each hit its part's data, else its collider's */
  data?: boolean;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface RaycastFields {
  /** where the ray starts */
  from: Point;
  /** where it ends */
  to: Point;
  /** give a hit for each collider on the way, not just the nearest */
  all?: boolean;
  /** the most items to give: 1000 by default, 100000 at most */
  limit?: number;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** give each hit its part's data, else its collider's */
  data?: boolean;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface SweepFields {
  /** the shape that moves */
  shape: Shape;
  /** its whole move, as [dx,dy] */
  by: Point;
  /** give a hit for each collider on the way, not just the nearest */
  all?: boolean;
  /** the most items to give: 1000 by default, 100000 at most */
  limit?: number;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** give each hit its part's data, else its collider's */
  data?: boolean;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface NearestFields {
  /** the point */
  point: Point;
  /** the greatest distance */
  within?: number;
  /** how many to give: 1 by default */
  limit?: number;
  /** angle and spread: only what lies within spread radians either side of angle */
  cone?: Cone;
  /** tags of what blocks sight; adds visible to each hit */
  blockers?: Names;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** give each hit its part's data, else its collider's */
  data?: boolean;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface VisibleFields {
  /** the colliders that look, each from its eye */
  viewers?: Names;
  /** tags of what can be seen */
  targets: Names;
  /** viewers with no body, by name */
  points?: ByName<Point>;
  /** tags of what blocks sight: by default every solid that is no target */
  blockers?: Names;
  /** how far a viewer sees */
  within?: number;
  /** a collider sees only this many radians either side of its angle */
  spread?: number;
  /** a target also counts if a line of sight passes this near it */
  margin?: number;
  /** a viewer also looks from eight points this far from its eye */
  peek?: number;
  /** also give the fraction of each seen target's angle that is open */
  exposure?: boolean;
  /** where a collider looks from, in its own frame */
  eye?: Point;
  /** tags of what is neither seen nor blocks */
  without?: Names;
  /** names of what is neither seen nor blocks */
  ignore?: Names;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface PairsFields {
  /** the most items to give: 1000 by default, 100000 at most */
  limit?: number;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface HullOfFields {
  /** the collider; or give names, shape or points */
  name?: string;
  /** several colliders, taken together */
  names?: Names;
  /** a shape */
  shape?: Shape;
  /** one or more points */
  points?: readonly Point[];
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface PutFields {
  /** the collider's name; or give colliders */
  name?: string;
  /** a shape, with optional tags, data, sensor, solid, fit and more */
  collider?: Collider;
  /** names to colliders, in place of name and collider */
  colliders?: ByName<Collider>;
  /** a name that exists keeps its pose */
  keep_pose?: boolean;
  /** the world, in place of the client's own */
  world?: string;
}

export interface UpdateFields {
  /** the collider */
  name: string;
  /** its new shape, or a collider whose geometry it will share */
  shape?: Shape;
  /** its new tags */
  tags?: Names;
  /** its new data; null clears it */
  data?: unknown;
  /** false makes it a marker, which blocks nothing */
  solid?: boolean;
  /** the world, in place of the client's own */
  world?: string;
}

export interface GetFields {
  /** the collider */
  name: string;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface DeleteFields {
  /** the collider */
  name: string;
  /** the world, in place of the client's own */
  world?: string;
}

export interface RevertFields {
  /** the collider */
  name: string;
  /** the world, in place of the client's own */
  world?: string;
}

export interface ListFields {
  /** only names that begin with this */
  prefix?: string;
  /** only names after this one, for paging */
  after?: string;
  /** the most items to give: 1000 by default, 100000 at most */
  limit?: number;
  /** only colliders with any of these tags */
  tags?: Names;
  /** only colliders with none of these tags */
  without?: Names;
  /** names to pass over */
  ignore?: Names;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface ChangesFields {
  /** the version of the last reply; without it, everything */
  since?: number;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface RenderFields {
  /** a shot to draw: from, to, and optionally radius and shooter */
  shot?: DrawnShot;
  /** the part to draw: x, y, width and height */
  view?: Rect;
  /** any of hull, rect, circle and names; names by default */
  show?: Names;
  /** the shot hits only colliders with any of these tags */
  tags?: Names;
  /** the shot passes through colliders with these tags */
  without?: Names;
  /** the shot passes through these colliders */
  ignore?: Names;
  /** a past tick to ask about; may be fractional */
  at?: number;
  /** the world, in place of the client's own */
  world?: string;
}

export interface WorldCreateFields {
  /** the new world's name */
  world: string;
  /** the world to copy, sharing its memory */
  base?: string;
  /** ticks that can be rewound: 128 by default, 4096 at most */
  history?: number;
  /** drop it after this many seconds without a request */
  ttl?: number;
  /** keep it across restarts; needs --state */
  durable?: boolean;
  /** record it, and keep it across restarts; needs --record */
  record?: boolean;
}

export interface UseFields {
  /** the world */
  world: string;
}

export interface WorldDropFields {
  /** the world */
  world: string;
}

export interface WorldsFields {
  /** only worlds after this one, for paging */
  after?: string;
  /** the most worlds to give; all by default */
  limit?: number;
  /** also give each world's tick rate, CPU time and memory */
  detail?: boolean;
}

export interface AuthFields {
  /** the text of the daemon's token file, or of its read token file */
  token?: string;
  /** the world, in place of the client's own */
  world?: string;
}

export interface HelpFields {
  /** an operation */
  topic?: string;
}

/** A position and a rotation. */
export interface Pose {
  /** the x of the collider's origin */
  x: number;
  /** its y */
  y: number;
  /** in radians */
  angle: number;
}

/** An axis-aligned rectangle. */
export interface Rect {
  /** its least x */
  x: number;
  /** its least y */
  y: number;
  /** its size along x */
  width: number;
  /** its size along y */
  height: number;
}

/** A circle. */
export interface Circle {
  /** its centre's x */
  x: number;
  /** its centre's y */
  y: number;
  /** its radius */
  radius: number;
}

/** What a shape collides as. */
export type Fit =
  | "exact" | "hull" | "rect" | "circle";

/** A shape at a pose. Its type decides which members apply. */
export interface Geometry {
  /** the kind of shape, such as circle, rect or polygon */
  type?: string;
  /** the x of its origin */
  x?: number;
  /** the y of its origin */
  y?: number;
  /** its rotation, in radians */
  angle?: number;
  /** of a round shape */
  radius?: number;
  /** of a rect */
  width?: number;
  /** of a rect */
  height?: number;
  /** its vertices, in its own frame */
  points?: readonly Point[];
  /** of a polygon */
  holes?: readonly (readonly Point[])[];
  /** the cells of a mask */
  rows?: readonly string[];
  /** the size of a mask's cell */
  cell?: number;
  /** of a compound */
  parts?: readonly Part[];
}

/** One shape of a compound. */
export interface Part extends Geometry {
  /** what hits on it give as their part */
  label?: string;
  /** what hits on it give in place of the collider's */
  data?: unknown;
  /** the direction that its solid side faces, for slide */
  one_way?: Point;
}

/** A shape, and how it behaves in a world. */
export interface Collider extends Geometry {
  /** for filters */
  tags?: readonly string[];
  /** anything, kept and given back */
  data?: unknown;
  /** it blocks nothing, and raises events */
  sensor?: boolean;
  /** of a sensor: the tags that raise its events */
  senses?: readonly string[];
  /** false for a marker, which blocks nothing */
  solid?: boolean;
  /** the direction that its solid side faces, for slide */
  one_way?: Point;
  /** what it collides as */
  fit?: Fit;
}

/** A field of view. */
export interface Cone {
  /** its direction, in radians */
  angle: number;
  /** radians either side of angle */
  spread: number;
}

/** What one mover asks for: by, or to. */
export interface Move {
  /** its whole move */
  by?: Point;
  /** the position that a client claims */
  to?: Point;
  /** the longest path to it */
  max?: number;
  /** pass through one-way things */
  drop?: boolean;
}

/** A shot for render to draw. */
export interface DrawnShot {
  /** where it starts */
  from: Point;
  /** where it ends */
  to: Point;
  /** the projectile's radius */
  radius?: number;
  /** who fired */
  shooter?: string;
}

/** Whether points are in a shape. */
export interface Inside extends Done {
  /** a list for points */
  inside: boolean | boolean[];
}

/** Whether two shapes touch, and with detail how. */
export interface Collision extends Done {
  /** they touch or overlap */
  collide: boolean;
  /** the gap, when they are apart */
  distance?: number;
  /** the closest points of a and b, when they are apart */
  closest?: [Vector, Vector];
  /** the penetration depth, when they touch */
  depth?: number;
  /** the contact normal */
  normal?: Vector;
  /** the contact point */
  point?: Vector;
  /** the label of a's part */
  part_a?: string;
  /** the label of b's part */
  part_b?: string;
}

/** The shapes that enclose something. */
export interface Hull extends Done {
  /** the convex hull's vertices */
  hull: Vector[];
  /** the hull's area */
  area: number;
  /** the bounding box */
  bounds: Rect;
  /** the smallest enclosing circle */
  circle: Circle;
  /** something is round */
  approximate?: boolean;
}

/** A collider that a search found. */
export interface Hit {
  /** the collider */
  name: string;
  /** the label of its part */
  part?: string;
  /** with data: its part's, else its collider's */
  data?: unknown;
  /** with at: it has since been deleted or teleported */
  gone?: boolean;
}

/** Where a ray or a moving shape meets a collider. */
export interface Impact extends Hit {
  /** the fraction of the path, from 0 to 1 */
  t: number;
  /** the contact point */
  point: Vector;
  /** the surface's unit normal */
  normal: Vector;
  /** the path began inside the collider */
  inside?: boolean;
}

/** A collider near a point. */
export interface Neighbour extends Hit {
  /** from the point */
  distance: number;
  /** its closest point */
  point: Vector;
  /** with blockers: none of them hides that point */
  visible?: boolean;
}

/** What a shape touches. */
export interface Overlaps extends Done {
  /** by name */
  hits: Hit[];
  /** there are more than limit */
  truncated?: boolean;
}

/** What a ray or a moving shape meets. */
export interface Impacts extends Done {
  /** nearest first */
  hits: Impact[];
  /** there are more than limit */
  truncated?: boolean;
}

/** What is near a point. */
export interface Neighbours extends Done {
  /** nearest first */
  hits: Neighbour[];
  /** there are more than limit */
  truncated?: boolean;
}

/** Who can see whom. */
export interface Sightings extends Done {
  /** by viewer: the targets that it sees, in byte order */
  sees: Record<string, string[]>;
  /** by viewer and target: the open fraction, from 0 to 1 */
  exposure?: Record<string, Record<string, number>>;
  /** tags that choose what blocks, but that no collider has */
  unknown_tags?: string[];
}

/** The colliders that touch each other. */
export interface Pairs extends Done {
  /** each [a,b] with a before b, sorted */
  pairs: [string, string][];
  /** there are more than limit */
  truncated?: boolean;
}

/** Names of colliders. */
export interface Listing extends Done {
  /** in byte order */
  names: string[];
  /** there are more than limit */
  truncated?: boolean;
}

/** How many colliders were put. */
export interface Count extends Done {
  /** added or replaced */
  count: number;
}

/** A collider of a world. */
export interface Stored extends Done {
  /** in the form that put takes */
  collider: Collider;
}

/** A surface that stopped or turned a mover. */
export interface Contact extends Hit {
  /** its unit normal */
  normal: Vector;
}

/** Where a mover ended. */
export interface Moved {
  /** its position */
  to: Vector;
  /** for a claim: how far it is from the claimed position */
  short?: number;
  /** it is in a blocker with no free place in reach */
  stuck?: boolean;
  /** with up: the collider that it stands on */
  ground?: string;
  /** the first eight, in the order met */
  contacts: Contact[];
}

/** The outcome of a slide. */
export interface Slid extends Done {
  /** for each mover */
  moves: Record<string, Moved>;
  /** tags that choose what blocks, but that no collider has */
  unknown_tags?: string[];
}

/** What a collider did at a sensor. */
export type EventType =
  | "enter" | "exit" | "cross";

/** A collider entered, left or crossed a sensor. */
export interface SensorEvent {
  /** which of these */
  event: EventType | (string & {});
  /** the sensor */
  sensor: string;
  /** the collider */
  name: string;
}

/** What happened in a tick. */
export interface Ticked extends Done {
  /** since the last tick */
  events: SensorEvent[];
  /** with skip_missing: the names passed over */
  missing?: string[];
}

/** Why a shot is valid or not. */
export type Reason =
  | "too-old" | "no-shooter" | "no-target" | "bad-target" | "bad-origin" | "miss" | "out-of-range"
  | "blocked" | "hit";

/** The judgement of a claimed hit, with its evidence. */
export interface Verdict extends Done {
  /** the shot hit its target */
  valid: boolean;
  /** the first check that failed, or hit */
  reason: Reason | (string & {});
  /** where it hit the target */
  hit?: Impact;
  /** what stopped it, or stands between the eye and from */
  blocker?: Impact;
  /** by how much it missed */
  distance?: number;
  /** the target's, at the time of the shot */
  pose?: Pose;
  /** the target has since been deleted or teleported */
  gone?: boolean;
  /** tags that choose what blocks, but that no collider has */
  unknown_tags?: string[];
}

/** A solid stretch that a shot enters. */
export interface ShotHit extends Impact {
  /** where the shot came out, if it went through */
  exit?: Vector;
}

/** What a shot hit. */
export interface Shots extends Done {
  /** it passed the guards, whether or not it hit anything */
  valid: boolean;
  /** if not valid: too-old, no-shooter or bad-origin */
  reason?: Reason | (string & {});
  /** what stands between the eye and from */
  blocker?: Impact;
  /** if valid: each pellet's hits, nearest first */
  shots?: ShotHit[][];
  /** tags that choose what blocks, but that no collider has */
  unknown_tags?: string[];
}

/** A shot that was judged. */
export interface JudgedShot {
  /** counting its world's shots from 1 */
  number: number;
  /** the world's newest tick when it was judged */
  tick: number | null;
  /** the validate-hit or shoot */
  request: unknown;
  /** what it was answered */
  reply: unknown;
  /** if it is of another round: that round's world in a replay */
  world?: string;
}

/** A page of a world's shots. */
export interface Verdicts extends Done {
  /** by number */
  verdicts: JudgedShot[];
  /** how many shots the world has had */
  total: number;
  /** there are more shots to search */
  truncated?: boolean;
  /** with truncated: the after, or before, of the next page */
  next?: number;
}

/** What a viewer must apply to what it holds. */
export interface Changes extends Done {
  /** the since of the next request; it works once */
  version: number;
  /** at, or else the newest tick */
  tick: number | null;
  /** first forget everything */
  full?: boolean;
  /** the level's y axis points down */
  y_down?: boolean;
  /** a collider whose parts or rows add to the last page's */
  continued?: string;
  /** added or replaced */
  colliders: Record<string, Collider>;
  /** [x,y,angle] of those that only moved */
  poses: Record<string, number[]>;
  /** the names that are gone */
  deleted: string[];
  /** the next reply has more of the same moment */
  more?: boolean;
}

/** A drawing of a world. */
export interface Picture extends Done {
  /** an SVG document */
  svg: string;
}

/** A world's summary. */
export interface World {
  /** the world */
  name: string;
  /** how many it has */
  colliders: number;
  /** its newest tick; null before the first */
  tick: number | null;
  /** it can't be changed */
  read_only?: boolean;
  /** it is kept across restarts */
  durable?: boolean;
  /** of a recorded world: false once its recording has stopped */
  recording?: boolean;
  /** it is a recording, served by --replay */
  replay?: boolean;
  /** with detail: the oldest tick that at may be */
  oldest?: number;
  /** with detail: ticks a second, since it was last asked for at least a second ago */
  tick_rate?: number;
  /** with detail: microseconds that its requests have run for */
  cpu_us?: number;
  /** with detail: bytes of its files and changes; what it shares counts in its base */
  memory?: number;
}

/** The daemon's worlds. */
export interface Worlds extends Done {
  /** by name */
  worlds: World[];
  /** there are more than limit */
  truncated?: boolean;
}

/** What the files gave. */
export interface Reloaded extends Done {
  /** how many worlds */
  worlds: number;
  /** how many colliders */
  colliders: number;
  /** how many warnings */
  warnings: number;
}

/** What a token allows. */
export type AccessLevel =
  | "read" | "write";

/** An accepted token. */
export interface Access extends Done {
  /** what it allows */
  access: AccessLevel | (string & {});
}

/** The daemon's version. */
export interface Version extends Done {
  /** of the daemon */
  version: string;
  /** of the protocol */
  protocol: number;
}

/** The daemon's counters, since it started. */
export interface Stats extends Done {
  /** of the daemon */
  version: string;
  /** since it started */
  uptime_seconds: number;
  /** open, total and refused */
  connections: Record<string, number>;
  /** how many worlds */
  worlds: number;
  /** how many colliders, in all worlds */
  colliders: number;
  /** used, limit and resident, in bytes */
  memory: Record<string, number>;
  /** for each: count, p50_us, p99_us, p999_us and max_us */
  operations: Record<string, Record<string, number>>;
  /** counts by code */
  errors: Record<string, number>;
  /** counts by reason */
  verdicts: Record<string, number>;
  /** requests run by workers: open, total and cancelled */
  jobs: Record<string, number>;
  /** ok and failed */
  reloads: Record<string, number>;
  /** with --record: active, stopped, deleted and bytes */
  recordings?: Record<string, number>;
  /** with --state: bytes, compactions and failing */
  storage?: unknown;
}

/** Entries of the operation table. */
export interface Help extends Done {
  /** each with name and summary; with topic, also its fields, reply and example */
  operations: unknown[];
}
