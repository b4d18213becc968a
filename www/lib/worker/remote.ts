/** The page's side of a worker: typed calls, the choice of back end, and a restart after a loss. */
import type { Backend } from "../backend.js";
import { Connection, type Timeouts } from "./connection.js";
import { spawnAnywhere } from "./spawn.js";

export { LOST, transfer } from "./protocol.js";

/** A driver can pass the self-test and still fail at work. After this many losses, or one hang, it is tried last. */
const MAX_LOSSES = 2;
/** Phones also take a healthy GPU away now and then, so working for this long clears earlier losses. */
const PROVEN_MS = 30_000;

export type Arguments<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
export type Answer<Method> = Method extends (...args: never[]) => infer Result ? Awaited<Result> : never;

export interface RemoteOptions<Offered extends Backend> {
  /** Bundlers find a worker only in the literal form `new Worker(new URL("./x.js", import.meta.url), …)`. */
  spawn(): Worker;
  /** Tried in order, each in a fresh worker, at the start and at every restart. */
  backends: Offered[];
  /** Runs while the worker's script loads, and gives the last argument of its `open`. */
  download?(backend: Offered): Promise<unknown>;
  /** After which the worker counts as hung, and is lost. */
  timeoutsS?(backend: Offered): Timeouts;
  /** What the worker's `open` receives, made anew for each worker. It may use `transfer`. */
  setup?(backend: Offered): unknown;
  /** The worker trapped or lost its GPU. The next `call` or `ready` starts another. */
  onLost?(error: Error): void;
  /** `backend` has changed. */
  onChange?(): void;
}

/** Calls the methods `Api` that a worker offers through `serve`. */
export class Remote<Api, Offered extends Backend = Backend> {
  readonly #options: RemoteOptions<Offered>;
  /** The one in use, and any that is starting or finishing beside it. */
  readonly #connections = new Set<Connection>();
  #current?: Connection;
  #opening?: Promise<Connection>;
  #backend!: Offered;
  #closed?: Error;
  readonly #losses = new Map<Offered, number>();

  private constructor(options: RemoteOptions<Offered>) {
    this.#options = options;
  }

  /** Starts a worker on the first back end that works. */
  static async open<Api, Offered extends Backend = Backend>(
    options: RemoteOptions<Offered>,
  ): Promise<Remote<Api, Offered>> {
    const remote = new Remote<Api, Offered>(options);
    await remote.ready();
    return remote;
  }

  /** The back end in use, which a restart may change. */
  get backend(): Offered {
    return this.#backend;
  }

  /** Resolves when a worker is running, and starts one if the last was lost. */
  async ready(): Promise<void> {
    await this.#connect();
  }

  /** Rejects with an error named `LOST` if the worker is lost meanwhile. */
  async call<Name extends keyof Api & string>(
    method: Name,
    ...args: Arguments<Api[Name]>
  ): Promise<Answer<Api[Name]>> {
    const connection = await this.#connect();
    return (await connection.request(method, args)) as Answer<Api[Name]>;
  }

  /**
   * Starts a worker on the first of `backends` that works, while the present one goes on answering. From
   * the moment that `handOver` is called, calls wait for it and go to the new worker.
   */
  async changeOver(
    backends: Offered[],
    handOver: (before: Promise<Connection>, next: Connection) => Promise<void>,
  ): Promise<void> {
    const [next, backend] = await this.#openFirstThatWorks(backends);
    const before = this.#connect();
    // It fails only with one of the workers. The old one is going anyway, and the new one's loss is noticed.
    const opening: Promise<Connection> = handOver(before, next)
      .catch(() => {})
      .then(() => {
        this.#current?.retire();
        this.#opening = opening;
        return this.#use(next, backend);
      });
    this.#opening = opening;
    await opening;
  }

  /** Stops the worker for good. Calls in flight and later ones reject with an `AbortError`. */
  close(): void {
    this.#closed ??= new DOMException("It has been closed.", "AbortError");
    for (const connection of this.#connections) connection.end(this.#closed);
  }

  #connect(): Promise<Connection> {
    this.#opening ??= this.#openFirstThatWorks(this.#options.backends).then(
      (opened) => this.#use(...opened),
      (error) => {
        this.#opening = undefined;
        throw error;
      },
    );
    return this.#opening;
  }

  async #openFirstThatWorks(backends: Offered[]): Promise<[Connection, Offered]> {
    const failures: Error[] = [];
    const isSuspect = (backend: Offered) => Number((this.#losses.get(backend) ?? 0) >= MAX_LOSSES);
    const tried = [...backends].sort((a, b) => isSuspect(a) - isSuspect(b));
    for (const backend of tried) {
      if (this.#closed) throw this.#closed;
      try {
        return [await this.#openOn(backend), backend];
      } catch (error) {
        failures.push(error as Error);
      }
    }
    const reasons = failures.map(({ message }, index) => `${tried[index]}: ${message}`).join("; ");
    throw (
      this.#closed ??
      failures.find(({ name }) => name === "NetworkError") ??
      new DOMException(`No back end works here. ${reasons}`, "NotSupportedError")
    );
  }

  async #openOn(backend: Offered): Promise<Connection> {
    const { spawn, download, timeoutsS, setup } = this.#options;
    const connection = new Connection(spawnAnywhere(spawn), timeoutsS?.(backend));
    this.#connections.add(connection);
    try {
      const downloaded = await download?.(backend);
      await connection.request("open", [backend, setup?.(backend), downloaded]);
      return connection;
    } catch (error) {
      this.#connections.delete(connection);
      connection.end(error as Error);
      throw error;
    }
  }

  #use(connection: Connection, backend: Offered): Connection {
    const hasChanged = this.#backend !== undefined && this.#backend !== backend;
    [this.#current, this.#backend] = [connection, backend];
    const startMs = performance.now();
    void connection.lost.then((error) => {
      this.#connections.delete(connection);
      if (this.#current !== connection) return;
      this.#opening = undefined;
      const earlier = performance.now() - startMs > PROVEN_MS ? 0 : (this.#losses.get(backend) ?? 0);
      this.#losses.set(backend, earlier + (connection.hasHung ? MAX_LOSSES : 1));
      this.#options.onLost?.(error);
    });
    if (hasChanged) this.#options.onChange?.();
    return connection;
  }
}
