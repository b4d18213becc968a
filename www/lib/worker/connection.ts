/** One worker's life: requests matched to replies, until it is lost or ended. */
import { LOST, type Reply, type Request, toError, transfersOf } from "./protocol.js";

interface Pending {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export class Connection {
  /** Called when the worker is lost, but not when it is ended. */
  onLost?: (error: Error) => void;
  readonly #worker: Worker;
  readonly #pending = new Map<number, Pending>();
  #nextId = 0;
  #ended?: Error;

  constructor(worker: Worker) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = ({ message }) => this.#lose(message || "The worker's script could not be loaded.");
    worker.onmessageerror = () => this.#lose("A reply from the worker could not be read.");
  }

  request(method: string, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const id = this.#nextId++;
      this.#worker.postMessage({ id, method, args } satisfies Request, transfersOf(args));
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** Stops the worker, which frees its memory and its GPU device, and rejects what is in flight. */
  end(reason: Error): void {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
  }

  #receive(reply: Reply): void {
    if ("lost" in reply) {
      this.#lose(reply.lost.message);
      return;
    }
    const pending = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if ("failure" in reply) pending?.reject(toError(reply.failure));
    else pending?.resolve(reply.value);
  }

  #lose(message: string): void {
    if (this.#ended) return;
    const error = toError({ name: LOST, message });
    this.end(error);
    this.onLost?.(error);
  }
}
