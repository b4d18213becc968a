/**
 * The page's side of the vision worker, shared by `Lens` and `BarcodeDetector`.
 *
 * `auto` starts on the CPU, whose module is small and reads only barcodes. It changes over to a GPU when a
 * job needs one, or when the CPU cannot keep up with a video.
 */
import { gpuBackends } from "../backend.js";
import { send } from "../picture/send.js";
import { IS_NODE, importForNode } from "../runtime.js";
import type { Backend, JobOptions, PictureSource, Progress, Result } from "../types.js";
import type { Area, Jobs } from "../wasm/vision-webgl2.js";
import { type Answer, type Arguments, Remote } from "../worker/remote.js";
import type { Setup, VisionApi } from "./engine.js";
import { download } from "./modules.js";
import { Tracks } from "./tracks.js";
import type { Download } from "./worker.js";

/** Where the median of this many frames takes longer, the GPU is worth its download. */
const TOO_SLOW = { frames: 30, ms: 50 };
/** A GPU that takes longer has hung. Opening compiles every shader, and a photo may have 100 megapixels. */
const GPU_TIMEOUTS_S = { open: 15, selfTest: 15, roundTrip: 10, track: 10, detect: 60 };

type Choice = Backend | "auto";

export interface VisionOptions {
  /** The first jobs, which decide where `auto` starts. */
  jobs?: Jobs;
  /** Asked for each new worker. */
  setup?(): Setup;
  onLost?(error: Error): void;
  /** The back end has changed. */
  onChange?(): void;
  onProgress?(progress: Progress): void;
}

const spawn = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const needsGpu = ({ markers, lines }: Jobs = {}) => Boolean(markers || lines);

export class Vision {
  readonly #options: VisionOptions;
  readonly #choice: Choice;
  readonly #tracks = new Tracks();
  #remote!: Remote<VisionApi>;
  /** The GPU back ends that have been called for. */
  #gpus: Backend[] = [];
  #changeover?: Promise<void>;
  #lastConfigure: Promise<unknown> = Promise.resolve();
  #lastFrame: Promise<unknown> = Promise.resolve();
  #frameTimesMs: number[] = [];
  #hasBeenSlow = false;

  private constructor(choice: Choice, options: VisionOptions) {
    [this.#choice, this.#options] = [choice, options];
  }

  static async open(choice: Choice = "auto", options: VisionOptions = {}): Promise<Vision> {
    const vision = new Vision(choice, options);
    const startsOnCpu = choice === "cpu" || (choice === "auto" && !needsGpu(options.jobs));
    if (!startsOnCpu) vision.#gpus = await gpuBackends(choice);
    const node = IS_NODE ? await importForNode<typeof import("../node/host.js")>("host.js") : undefined;
    vision.#remote = await Remote.open<VisionApi>({
      spawn: node?.spawn ?? spawn,
      get backends() {
        const { jobs = {} } = (vision.#remote ? options.setup?.() : options) ?? {};
        // Where every GPU fails later on, barcodes at least go on being read.
        const suffices = !needsGpu(jobs) || (vision.#remote && jobs.barcodes);
        const hasCpu = choice === "cpu" || (choice === "auto" && suffices);
        return [...vision.#gpus, ...(hasCpu ? (["cpu"] as const) : [])];
      },
      download:
        node?.download ??
        (async (build): Promise<Download> => ({ build, module: await download(build, options.onProgress) })),
      timeoutsS: (backend) => (backend === "cpu" ? {} : GPU_TIMEOUTS_S),
      setup(backend) {
        const { jobs, countMap } = options.setup?.() ?? { jobs: {} };
        return {
          jobs: backend === "cpu" ? { ...jobs, markers: undefined, lines: undefined } : jobs,
          countMap,
        };
      },
      onChange: options.onChange,
      onLost(error) {
        vision.#changeover = undefined;
        vision.#tracks.clear();
        vision.#tracks.handOver();
        options.onLost?.(error);
      },
    });
    return vision;
  }

  get backend(): Backend {
    return this.#remote.backend;
  }

  /** Calls the worker. A call whose jobs need a GPU waits for the changeover. */
  call<Name extends keyof VisionApi>(
    method: Name,
    ...args: Arguments<VisionApi[Name]>
  ): Promise<Answer<VisionApi[Name]>>;
  async call(method: keyof VisionApi, ...args: unknown[]): Promise<unknown> {
    const ask = (): Promise<unknown> => this.#remote.call(method, ...(args as []));
    switch (method) {
      case "configure": {
        const configured = this.#lastConfigure.then(() => this.#provideFor(args[0] as Jobs)).then(ask);
        this.#lastConfigure = configured.catch(() => {});
        return configured;
      }
      case "detect":
        return this.#provideFor(args[1] as Jobs).then(ask);
      case "track": {
        const [, seconds, isLive] = args as Arguments<VisionApi["track"]>;
        // A live video goes on with the old jobs while a GPU starts.
        if (!isLive) await this.#lastConfigure;
        const tracked = ask().then((result) => this.#tracks.adopt(result as Result, seconds));
        this.#lastFrame = tracked.then(({ timing }) => isLive && this.#time(timing.totalMs)).catch(() => {});
        return tracked;
      }
      case "reset":
        return ask().then(() => this.#tracks.clear());
      default:
        return ask();
    }
  }

  close(): void {
    this.#remote.close();
  }

  /** The inspector's images need a GPU too, but its times do not. */
  async #provideFor(jobs: Jobs): Promise<void> {
    if (needsGpu(jobs)) await this.#changeToGpu();
    else if (jobs.inspect) await this.#changeToGpu().catch(() => {});
  }

  #time(frameMs: number): void {
    if (this.#hasBeenSlow || this.#frameTimesMs.push(frameMs) < TOO_SLOW.frames) return;
    this.#hasBeenSlow =
      this.#frameTimesMs.splice(0).filter((ms) => ms > TOO_SLOW.ms).length > TOO_SLOW.frames / 2;
    if (this.#hasBeenSlow) this.#changeToGpu().catch(() => {});
  }

  /** It is tried once, and again only after a download has failed or a worker was lost. */
  async #changeToGpu(): Promise<void> {
    if (this.backend !== "cpu") return;
    if (this.#choice === "auto") {
      this.#changeover ??= this.#changeOver();
      await this.#changeover.catch((error: Error) => {
        if (error.name === "NetworkError") this.#changeover = undefined;
        throw error;
      });
    }
    if (this.backend === "cpu")
      throw new DOMException("Markers and lines need a GPU, and none is usable.", "NotSupportedError");
  }

  async #changeOver(): Promise<void> {
    const gpus = await gpuBackends();
    await this.#remote.changeOver(gpus, async (before, next) => {
      await this.#lastFrame;
      this.#gpus = gpus;
      this.#tracks.handOver();
      const countMap = await (await before).request("countMap", []);
      await next.request("restartCount", [countMap]);
      await next.request("configure", [this.#options.setup?.().jobs ?? {}]);
    });
  }
}

/**
 * A worker for what needs the markers' code but no GPU. With the `choice` of a lens that finds markers, it
 * shares that lens's download.
 */
async function openTools(choice: Choice = "auto"): Promise<Remote<VisionApi>> {
  const [build = "webgpu"] = choice === "cpu" ? [] : await gpuBackends(choice);
  const compile = async (): Promise<Download> => ({ build, module: await download(build) });
  return Remote.open<VisionApi>({ spawn, backends: ["cpu"], download: compile });
}

/** Asks one thing of such a worker, and closes it. */
export async function withTools<Reply>(
  choice: Choice | undefined,
  ask: (tools: Remote<VisionApi>) => Promise<Reply>,
): Promise<Reply> {
  const tools = await openTools(choice);
  try {
    return await ask(tools);
  } finally {
    tools.close();
  }
}

export function toJobs({ barcodes, markers, lines, count = false }: JobOptions): Jobs {
  const job = <Options>(choice?: boolean | Options) => (choice === true ? {} : choice || undefined);
  return { barcodes: job(barcodes ?? !(markers || lines)), markers: job(markers), lines: job(lines), count };
}

/** @param shown the stages whose images are wanted; all if left out */
export function detect(
  vision: Vision | Promise<Vision>,
  source: PictureSource,
  jobs: Jobs,
  shown?: string[],
  area?: Area,
): Promise<Result> {
  return send(source, vision, (worker, picture) => worker.call("detect", picture, jobs, { area, shown }));
}

/** Tracks a frame of a video that can wait: it is never dropped, and gets the full work. Await each in turn. */
export function track(
  vision: Vision,
  source: PictureSource,
  timeMs: number,
  area?: Area,
  shown?: string[],
): Promise<Result> {
  return send(source, vision, (worker, picture) =>
    worker.call("track", picture, timeMs / 1000, false, { area, shown }),
  );
}
