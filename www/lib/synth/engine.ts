/** The page's side of the synth's worker, shared by live and offline rendering. */
import { type GpuBackend, gpuBackends } from "../backend.js";
import { taskQueue } from "../task-queue.js";
import { Remote, transfer } from "../worker/remote.js";
import type { GlslWorker } from "./glsl-worker.js";
import type { PackedNote, Setup, SynthWorker } from "./worker.js";

/** What can change while a note sounds. Changes are smoothed. */
export interface Controls {
  /** In hertz, from 1 to below half the sample rate. Default 440. */
  frequency?: number;
  /** Linear, from 0 to 1. Default 0.25. */
  gain?: number;
  /** From -1 (left) to 1 (right). Default 0. */
  pan?: number;
  /** From 0 to 1; each patch decides what it does. Default 0. */
  timbre?: number;
}

export interface NoteOptions extends Controls {
  /** A built-in patch, or a name given to `load`. Default `"sine"`. */
  patch?: string;
  /** The start, in seconds on the context's clock. Default: as soon as possible. */
  when?: number;
  /** Seconds until the note is released. Default: until it is stopped. */
  duration?: number;
}

/** A patch did not compile. */
export class PatchError extends Error {
  override readonly name = "PatchError";
  /** A line of the source, from 1. */
  readonly line?: number;

  constructor({ message, line }: { message: string; line?: number }) {
    super(message);
    this.line = line;
  }
}

export interface EngineOptions {
  sampleRate: number;
  backend?: GpuBackend | "auto";
  /** Makes a new link to the worklet, for the first worker and for each that replaces a lost one. */
  connectSpeaker?(): Setup["speaker"];
  onLost?(error: Error): void;
}

export class Engine {
  readonly worker: Remote<SynthWorker, GpuBackend>;
  readonly #sampleRate: number;
  readonly #sources: Map<string, string>;
  readonly #enqueueLoad = taskQueue();
  #lastId = 0;

  private constructor(worker: Engine["worker"], sampleRate: number, sources: Map<string, string>) {
    this.worker = worker;
    this.#sampleRate = sampleRate;
    this.#sources = sources;
  }

  static async open({ sampleRate, backend, connectSpeaker, onLost }: EngineOptions): Promise<Engine> {
    const sources = new Map<string, string>();
    const worker = await Remote.open<SynthWorker, GpuBackend>({
      spawn: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
      backends: await gpuBackends(backend),
      setup() {
        const speaker = connectSpeaker?.();
        return transfer<Setup>({ sampleRate, sources, speaker }, speaker ? [speaker.port] : []);
      },
      onLost,
    });
    return new Engine(worker, sampleRate, sources);
  }

  /** Loads take effect in the order of the calls, though GLSL takes longer than WGSL. */
  load(name: string, source?: string): Promise<void> {
    return this.#enqueueLoad(() => this.#compile(name, source));
  }

  /** Returns the note's id at once, and a promise that the worker has accepted it. */
  play(options: NoteOptions): [number, Promise<void>] {
    const note = this.pack(options);
    return [note[1], this.worker.call("play", note)];
  }

  pack({ patch = "sine", when = 0, duration, ...controls }: NoteOptions): PackedNote {
    const isEndless = duration === undefined || duration === Number.POSITIVE_INFINITY;
    const frames = isEndless ? undefined : this.frames(duration);
    return [patch, ++this.#lastId, this.frames(when), frames, controlValues(controls)];
  }

  frames(seconds: number): number {
    if (!(Number.isFinite(seconds) && seconds >= 0))
      throw new RangeError(`${seconds} is not a time in seconds.`);
    return Math.round(seconds * this.#sampleRate);
  }

  async #compile(name: string, source?: string): Promise<void> {
    if (source !== undefined && typeof source !== "string") throw new TypeError("A patch is a string.");
    const refusal = await this.worker.call("load", name, source);
    if (refusal === "glsl") return this.#compile(name, await translateGlsl(source ?? ""));
    if (refusal) throw new PatchError(refusal);
    if (source !== undefined) this.#sources.set(name, source);
  }
}

export function controlValues({ frequency = 440, gain = 0.25, pan = 0, timbre = 0 }: Controls): Float64Array {
  return Float64Array.of(frequency, gain, pan, timbre);
}

/** The compiler gets a worker for each shader, so that it neither holds memory nor stalls the sound. */
async function translateGlsl(glsl: string): Promise<string> {
  const compiler = await Remote.open<GlslWorker>({
    spawn: () => new Worker(new URL("./glsl-worker.js", import.meta.url), { type: "module" }),
    backends: ["cpu"],
  });
  const wgsl = await compiler.call("glslToPatch", glsl).finally(() => compiler.close());
  if (typeof wgsl !== "string") throw new PatchError(wgsl);
  return wgsl;
}
