/** One worker's life: requests matched to replies, until it is lost or ended. */
import { LOST, type Reply, type Request, toError, transfersOf } from "./protocol.js";

interface Pending {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/**
 * How long an ended worker may take over its last requests. A video frame that it never receives is
 * never closed, and holds one of the camera's few buffers.
 */
const GRACE_MS = 2000;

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

  /** Rejects what is in flight, and stops the worker, which frees its memory and its GPU device. */
  end(reason: Error): void {
    this.#ended ??= reason;
    for (const { reject } of this.#pending.values()) reject(reason);
    if (this.#pending.size === 0) this.#worker.terminate();
    else setTimeout(() => this.#worker.terminate(), GRACE_MS);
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
    if (this.#ended && this.#pending.size === 0) this.#worker.terminate();
  }

  #lose(message: string): void {
    this.#worker.terminate();
    if (this.#ended) return;
    const error = toError({ name: LOST, message });
    this.end(error);
    this.onLost?.(error);
  }
}
