/** The page's side of the filters worker. */
import { type GpuBackend, gpuBackends } from "../backend.js";
import { send } from "../picture/send.js";
import type { Operator, Way } from "../wasm/vision-webgl2.js";
import { Remote, transfer } from "../worker/remote.js";
import type { Recipe } from "./chain.js";
import { type Answers, checkWanted, type Wanted } from "./wanted.js";
import type { FiltersApi } from "./worker.js";

export interface FiltersOptions {
  /** `auto`, the default, takes WebGPU where it passes the self-test, else WebGL2. */
  backend?: GpuBackend | "auto";
}

/** Work that has been submitted: await it, or poll `finished`. */
export type Job<Result> = Promise<Result> & { readonly finished: boolean };

function toJob<Result>(work: Promise<Result>): Job<Result> {
  const job = Object.assign(
    work.finally(() => {
      job.finished = true;
    }),
    { finished: false },
  );
  return job;
}

/** Applies chains to pictures and video frames. Jobs run in the order in which they are submitted. */
export class Filters {
  #remote!: Remote<FiltersApi, GpuBackend>;
  #operators: Operator[] = [];
  #preferred: Way[] = [];
  /** Settles when the last job has been sent, which waits for its picture. */
  #lastSent: Promise<unknown> = Promise.resolve();

  /** The bytes of a result that has been copied `into` the caller's. The next one travels in them. */
  #spare?: Uint8ClampedArray<ArrayBuffer>;

  private constructor() {}

  /** Downloads one back end, and starts it in a worker. */
  static async create({ backend }: FiltersOptions = {}): Promise<Filters> {
    const filters = new Filters();
    filters.#remote = await Remote.open<FiltersApi, GpuBackend>({
      spawn: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
      backends: await gpuBackends(backend),
      setup: () => filters.#preferred,
    });
    filters.#operators = await filters.#remote.call("operators");
    return filters;
  }

  get backend(): GpuBackend {
    return this.#remote.backend;
  }

  /** Every operator with its parameters, for building controls. */
  get operators(): readonly Operator[] {
    return this.#operators;
  }

  /** The result for a canvas. It never leaves the GPU. */
  render(source: ImageBitmapSource, chain: Recipe | string): Job<ImageBitmap> {
    return toJob(this.#run(source, chain, { bitmap: true }).then(({ bitmap }) => bitmap));
  }

  /**
   * The result's pixels.
   * @param into is filled and returned, which spares a loop over frames the cost of fresh memory
   */
  read(source: ImageBitmapSource, chain: Recipe | string, into?: ImageData): Job<ImageData> {
    const job = this.#run(source, chain, { pixels: true });
    return toJob(job.then(({ pixels }) => (into ? this.#copy(pixels, into) : pixels)));
  }

  /** Applies `chain` to `source` as it is now, and answers each thing that is `wanted` of the result. */
  run<Name extends keyof Wanted>(
    source: ImageBitmapSource,
    chain: Recipe | string,
    wanted: Pick<Wanted, Name>,
  ): Job<Pick<Answers, Name>> {
    return toJob(this.#run(source, chain, wanted));
  }

  /** Checks a chain's text, and gives its steps with the parameters that each was given. */
  async parse(text: string): Promise<{ operator: string; parameters: Record<string, string> }[]> {
    const steps = await this.#remote.call("parse", String(text));
    return steps.map(([operator, parameters]) => ({ operator, parameters: Object.fromEntries(parameters) }));
  }

  /** Has operators take one of `ways` where they can. With none, each goes back to choosing its own way. */
  async prefer(...ways: Way[]): Promise<void> {
    await this.#remote.call("prefer", ways);
    this.#preferred = ways;
  }

  /** Stops the worker and frees its GPU memory. Jobs in flight reject with an `AbortError`. */
  close(): void {
    this.#remote.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #copy({ data, width, height }: ImageData, into: ImageData): ImageData {
    if (into.width !== width || into.data?.byteLength !== data.length)
      throw new RangeError(`The result needs an 8-bit ImageData of ${width}×${height}.`);
    into.data.set(data);
    this.#spare = transfer(data, [data.buffer]);
    return into;
  }

  async #run(source: ImageBitmapSource, chain: Recipe | string, wanted: Wanted): Promise<Answers> {
    const { text, region }: Recipe = typeof chain === "string" ? { text: chain } : Object(chain);
    if (typeof text !== "string") throw new TypeError("A chain is text, or made by chain().");
    checkWanted(wanted);
    const turn = this.#lastSent;
    let markSent = () => {};
    const sent = new Promise<void>((resolve) => {
      markSent = resolve;
    });
    this.#lastSent = Promise.all([turn, sent]).then(() => {});
    const { pixels, ...answers } = await send(source, this.#remote, async (remote, picture) => {
      await turn;
      const answers = remote.call("run", picture, { text, region }, wanted, this.#spare);
      this.#spare = undefined;
      markSent();
      return answers;
    }).finally(markSent);
    return { ...answers, ...(pixels && { pixels: new ImageData(...pixels) }) } as Answers;
  }
}
