import type { Done, Fit, Names, Operations, Reply, Shape } from "./types";

export * from "./types";

export interface Options {
  /** HOST:PORT, [V6]:PORT or unix:PATH; 127.0.0.1:7421 by default. */
  address?: string;
  token?: string;
  /** The world of each request that names none, and what a proxy routes by. It need not exist yet. */
  world?: string;
  /** The longest wait for the connection or the next reply, in milliseconds; 10000 by default. */
  timeout?: number;
  /** True to trust Node's certificate authorities, or options for `tls.connect`, such as `ca`. */
  tls?: boolean | object;
}

// Groups of fields and members that several operations share.
export interface InWorld { world?: string }
export interface Query extends InWorld { at?: number }
export interface Filtered extends Query { tags?: Names; without?: Names; ignore?: Names }
export interface Search extends Filtered { limit?: number }
export interface Tolerant extends Query { fit?: Fit; margin?: number }
export interface PointQuery extends Tolerant { name?: string; shape?: Shape }
export interface Limited extends Done { truncated?: boolean }
export interface Hits<T> extends Limited { hits: T[] }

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
}
export interface Client extends Operations {}
