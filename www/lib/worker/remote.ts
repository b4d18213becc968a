/** The page's side of a worker: typed calls, the choice of back end, and a restart after a loss. */
import type { Backend } from "../backend.js";
import { Connection } from "./connection.js";

export { LOST, transfer } from "./protocol.js";

/** Young WebGPU drivers can pass the self-test and still fail at work. After this many, WebGL2 gets its turn. */
const WEBGPU_LOSSES = 2;

type Arguments<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
type Answer<Method> = Method extends (...args: never[]) => infer Result ? Awaited<Result> : never;

export interface RemoteOptions<Offered extends Backend> {
  /** Bundlers find a worker only in the literal form `new Worker(new URL("./x.js", import.meta.url), …)`. */
  spawn(): Worker;
  /** Tried in order, each in a fresh worker, at the start and at every restart. */
  backends: Offered[];
  /** What the worker's `open` receives, made anew for each worker. It may use `transfer`. */
  setup?(): unknown;
  /** The worker trapped or lost its GPU. The next `call` or `ready` starts another. */
  onLost?(error: Error): void;
}

/** Calls the methods `Api` that a worker offers through `serve`. */
export class Remote<Api, Offered extends Backend = Backend> {
  readonly #options: RemoteOptions<Offered>;
  #connection?: Connection;
  #opening?: Promise<Connection>;
  #backend!: Offered;
  #closed?: Error;
  #losses = 0;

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

  /** Stops the worker for good. Calls in flight and later ones reject with an `AbortError`. */
  close(): void {
    this.#closed ??= new DOMException("It has been closed.", "AbortError");
    this.#connection?.end(this.#closed);
  }

  #connect(): Promise<Connection> {
    this.#opening ??= this.#openFirstThatWorks().catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  async #openFirstThatWorks(): Promise<Connection> {
    const reasons = [];
    const { backends } = this.#options;
    for (const backend of backends) {
      if (this.#closed) throw this.#closed;
      if (backend === "webgpu" && backends.length > 1 && this.#losses >= WEBGPU_LOSSES) continue;
      try {
        return await this.#openOn(backend);
      } catch (error) {
        this.#connection?.end(error as Error);
        reasons.push(`${backend}: ${(error as Error).message}`);
      }
    }
    throw (
      this.#closed ?? new DOMException(`No back end works here. ${reasons.join("; ")}`, "NotSupportedError")
    );
  }

  async #openOn(backend: Offered): Promise<Connection> {
    const connection = new Connection(this.#options.spawn());
    this.#connection = connection;
    await connection.request("open", [backend, this.#options.setup?.()]);
    this.#backend = backend;
    connection.onLost = (error) => {
      this.#opening = undefined;
      this.#losses++;
      this.#options.onLost?.(error);
    };
    return connection;
  }
}
