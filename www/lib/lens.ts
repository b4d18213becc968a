/** Finds barcodes, markers and lines in pictures and video, off the main thread. */
import { Camera } from "./camera/camera.js";
import { Emitter, emit } from "./events.js";
import { readOptions, type ScanSettings } from "./options.js";
import { takesVideoFrames } from "./picture/video-frames.js";
import { unlockBeepOnGestures } from "./scanning/feedback.js";
import { holdCopy } from "./scanning/kept-frame.js";
import { framesOf } from "./scanning/recording.js";
import { areaOfPicture, areaOfVideo } from "./scanning/region.js";
import { Session } from "./scanning/session.js";
import type {
  Backend,
  DeviceReport,
  JobOptions,
  LensOptions,
  PictureSource,
  Point,
  Result,
  Scan,
  ScanOptions,
  Sighting,
  VideoResult,
} from "./types.js";
import { detect, toJobs, track, Vision } from "./vision/client.js";
import { Count } from "./vision/count.js";
import type { Setup } from "./vision/engine.js";
import { Feed } from "./vision/feed.js";
import { Motion } from "./vision/motion.js";
import type { Jobs } from "./wasm/vision-webgl2.js";

/** Opaque like a camera's frame, and large enough to take every pass that one does. */
function blankPicture(): ImageData {
  const picture = new ImageData(640, 480);
  picture.data.fill(255);
  return picture;
}

/** `configure` ignores these, so that one object of options serves it and `create`. */
const CREATION_OPTIONS = ["backend", "onProgress"] satisfies (keyof LensOptions)[];

export interface LensEvents {
  /** A video frame has been searched. */
  frame: VideoResult;
  /** The last result, with its corners carried to the frame now on screen. Draw on this one. */
  move: VideoResult;
  /** A barcode to act on: in the scan region, aimed at in aim mode, and no duplicate. */
  scan: Scan;
  /** The add-on or composite part of a code that has been scanned has now been read too. */
  addon: Scan;
  /** A code or marker has come into view. */
  enter: Sighting;
  /** It has been gone for a moment, or scanning has stopped. */
  leave: Sighting;
  /** `backend` has changed, as `auto` does when it needs a GPU or loses one. */
  backend: Backend;
  /** Something went wrong while scanning. The lens keeps trying by itself, unless `scanning` is now false. */
  error: Error;
}

export class Lens extends Emitter<LensEvents> {
  /** The camera that `start` opens: its picker, torch and zoom. */
  readonly camera = new Camera();
  /** Asked before each video frame is sent, so that other work on the GPU can go first. */
  skipFrameWhen?: () => boolean;

  #vision!: Vision;
  /** The options as last asked for. If the worker refuses them, they go back to `#accepted`. */
  #jobs: Jobs = {};
  #settings: ScanSettings = readOptions({}, []).settings;
  #accepted = { jobs: this.#jobs, settings: this.#settings };
  #inspecting: boolean | string[] = false;
  /** From `start` to `stop`. There is no feed while paused. */
  #video?: { element: HTMLVideoElement; listeners: AbortController };
  #feed?: Feed;
  /** The video that `track` is being given, with its last frame's time. */
  #recording?: { timeMs: number };
  /** The last `move`, which is what a user taps on. */
  #onScreen?: Result;
  readonly #session = new Session(this, () => this.#settings);
  readonly #count = new Count();
  #closed = false;

  private constructor() {
    super();
    this.camera.addEventListener("error", ({ detail }) => {
      // Only the user can give a permission back.
      if (detail.name === "NotAllowedError") this.stop();
      emit(this, "error", detail);
    });
    this.camera.addEventListener("change", () => this.#jobs.markers && this.#resendJobs());
  }

  /** Downloads one back end, and starts it in a worker. */
  static async create(options: LensOptions = {}): Promise<Lens> {
    const lens = new Lens();
    lens.#vision = await Vision.open(options.backend, {
      jobs: toJobs(readOptions(options, CREATION_OPTIONS).jobs),
      onProgress: options.onProgress,
      onChange: () => emit(lens, "backend", lens.backend),
      setup: (): Setup => ({
        jobs: lens.#forVideo(lens.#accepted.jobs),
        countMap: lens.#count.map,
      }),
      onLost: () => lens.#session.interrupt(),
    });
    await lens.configure(options).catch((error) => {
      lens.close();
      throw error;
    });
    return lens;
  }

  get backend(): Backend {
    return this.#vision.backend;
  }

  /** Whether it is between `start` and `stop`, paused or not. */
  get scanning(): boolean {
    return this.#video !== undefined;
  }

  get paused(): boolean {
    return this.scanning && !this.#feed;
  }

  /** `true` adds every stage's time and image to results; a list of names, only those stages' images. */
  get inspecting(): boolean | string[] {
    return this.#inspecting;
  }

  set inspecting(stages: boolean | string[]) {
    this.#inspecting = stages;
    this.#resendJobs();
  }

  /** Replaces all options, also while scanning. Options that are refused change nothing. */
  async configure(options: JobOptions & ScanOptions): Promise<void> {
    const { jobs: chosen, settings } = readOptions(options, CREATION_OPTIONS);
    const jobs = toJobs(chosen);
    this.#settings = settings;
    this.#jobs = jobs;
    try {
      await this.#vision.call("configure", this.#forVideo(jobs));
      this.#accepted = { jobs, settings };
    } catch (error) {
      if (this.#jobs === jobs) [this.#jobs, this.#settings] = [this.#accepted.jobs, this.#accepted.settings];
      throw error;
    }
  }

  /**
   * Searches one picture as hard as it can, with the jobs that `options` name or else the lens's own. The lens's
   * `scanRegion` is for video: here only one in `options` applies.
   */
  async detect(source: PictureSource, options?: JobOptions & ScanOptions): Promise<Result> {
    const own = options === undefined ? undefined : readOptions(options, CREATION_OPTIONS);
    const namesNoJob = !own || (own.settings.scanRegion && Object.keys(own.jobs).length === 0);
    const jobs = namesNoJob ? this.#jobs : toJobs(own.jobs);
    const area = areaOfPicture(own?.settings.scanRegion);
    return detect(this.#vision, source, this.#inspected(jobs), this.#shown(), area);
  }

  /**
   * Tracks the next frame of a video that can wait, and sends its events. None is dropped. `stop` ends the
   * video, and so does a time before the last.
   */
  async track(source: PictureSource, timeMs: number): Promise<VideoResult> {
    if (this.scanning)
      throw new DOMException("The lens is scanning a video of its own.", "InvalidStateError");
    if (!Number.isFinite(timeMs)) throw new TypeError("track() takes the frame's time, in milliseconds.");
    const recording =
      this.#recording && this.#recording.timeMs <= timeMs ? this.#recording : this.#beginRecorded();
    recording.timeMs = timeMs;
    const area = areaOfPicture(this.#settings.scanRegion);
    const [result, picture] = await Promise.all([
      track(this.#vision, source, timeMs, area, this.#shown()),
      this.#settings.keepFrame ? holdCopy(source) : undefined,
    ]);
    this.#count.take(result);
    if (this.#recording === recording)
      return this.#session.announce({ result, timeMs, area, picture }, (own) => this.#count.tell(own));
    picture?.close();
    return { ...result, timeMs, scanned: [] };
  }

  /** Seeks through a recorded video from its start, and tracks every frame. `stop` ends it early. */
  async *trackVideo(video: HTMLVideoElement): AsyncGenerator<VideoResult, void> {
    if (!video?.requestVideoFrameCallback) throw new TypeError("trackVideo() takes a video element.");
    const recording = this.#beginRecorded();
    try {
      for await (const frame of framesOf(video)) {
        if (this.#recording !== recording) return;
        yield await this.track(frame, frame.timestamp / 1000);
      }
    } finally {
      if (this.#recording === recording) this.stop();
    }
  }

  /**
   * Scans `video` until `stop`. If it has no source, the camera is opened in it: the rear one at
   * 1080p, unless `constraints` say otherwise.
   */
  async start(video: HTMLVideoElement, constraints?: MediaTrackConstraints): Promise<void> {
    if (this.#closed) throw new DOMException("The lens has been closed.", "InvalidStateError");
    if (!video?.requestVideoFrameCallback) throw new TypeError("start() takes a video element.");
    this.stop();
    this.#video = { element: video, listeners: new AbortController() };
    unlockBeepOnGestures(() => this.#settings.beep, this.#video.listeners.signal);
    this.#follow(video);
    if (video.srcObject || video.src || video.querySelector("source")) {
      // If the browser wants a tap first, scanning begins when the user plays it.
      video.play().catch(() => {});
      return;
    }
    // Shaders compile while the camera opens. A failure here recurs with the first frame, which reports it.
    this.detect(blankPicture()).catch(() => {});
    await this.camera.open(video, constraints).catch((error) => {
      this.stop();
      throw error;
    });
  }

  /** Stops searching at once, and leaves the camera playing. What was in view leaves. */
  pause(): void {
    this.#feed?.stop();
    this.#feed = this.#onScreen = undefined;
    this.#session.interrupt();
  }

  resume(): void {
    if (this.#video && !this.#feed) this.#follow(this.#video.element);
  }

  /**
   * Scans the code at a point of the picture, such as `Overlay.toSource` gives for a tap, or without one
   * the code that is aimed at. It is never held back as a duplicate.
   */
  pick(point?: Point): Scan | undefined {
    return this.#session.pick(point, this.#onScreen);
  }

  /** Forgets what has been scanned, so that codes which are still in view are scanned again. */
  rescan(): void {
    this.#session.rescan();
  }

  /** Forgets what `count` has counted, so that every code counts again but those on a result's `countMap`. */
  restartCount(countMap?: Uint32Array): Promise<void> {
    return this.#count.restart(this.#vision, countMap);
  }

  /**
   * Settles all that results have listed as `unsure`, and gives the new `countMap`. If it is another shelf,
   * add those codes to your totals: no result will.
   */
  settleCount(isSameShelf: boolean): Promise<Uint32Array> {
    return this.#count.settle(this.#vision, isSameShelf);
  }

  /** Stops scanning, and releases the camera if `start` opened it. */
  stop(): void {
    this.#video?.listeners.abort();
    this.#video = this.#recording = undefined;
    this.camera.close();
    this.rescan();
    this.pause();
  }

  /** Stops for good, and frees the worker with its memory. */
  close(): void {
    this.#closed = true;
    this.stop();
    this.#vision.close();
  }

  /** Runs the known-answer tests again. Rejects if the GPU gets one wrong. */
  async selfTest(): Promise<DeviceReport> {
    const videoFrames = await takesVideoFrames(this.#vision);
    return { ...(await this.#vision.call("selfTest")), backend: this.backend, videoFrames };
  }

  #resendJobs(): void {
    // This fails only if the worker is lost, and the next one is set up afresh.
    this.#vision.call("configure", this.#forVideo(this.#jobs)).catch(() => {});
  }

  /** Distances follow the camera's zoom, unless the intrinsics are for one fixed picture. */
  #forVideo(jobs: Jobs): Jobs {
    const [{ markers }, range] = [jobs, this.camera.zoom];
    if (!markers || !range || range.min <= 0 || (markers.intrinsics && !markers.intrinsics.width))
      return this.#inspected(jobs);
    // Webcams count in per cent.
    const zoom = markers.zoom ?? range.value / Math.max(range.min, 1);
    return this.#inspected({ ...jobs, markers: { ...markers, zoom } });
  }

  #inspected(jobs: Jobs): Jobs {
    return { ...jobs, inspect: this.#inspecting !== false };
  }

  #shown(): string[] | undefined {
    return Array.isArray(this.#inspecting) ? this.#inspecting : undefined;
  }

  /** Begins a video whose frames come through `track`. */
  #beginRecorded(): { timeMs: number } {
    this.stop();
    // This fails only if the worker is lost, and the next one remembers nothing.
    this.#vision.call("reset").catch(() => {});
    this.#recording = { timeMs: Number.NEGATIVE_INFINITY };
    return this.#recording;
  }

  #follow(video: HTMLVideoElement): void {
    const motion = new Motion();
    const move = (timeMs: number) => {
      const moved = this.#feed === feed && motion.at(timeMs);
      if (!moved) return;
      this.#onScreen = moved;
      emit(this, "move", moved);
    };
    const feed: Feed = new Feed(video, this.#vision, {
      frame: move,
      skips: () => this.skipFrameWhen?.() ?? false,
      shown: () => this.#shown(),
      error: (error) => emit(this, "error", error),
      area: () => areaOfVideo(video, this.#settings.scanRegion),
      keepsFrames: () => Boolean(this.#settings.keepFrame),
      result: (searched, onScreenMs) => {
        this.#count.take(searched.result);
        if (this.#feed !== feed) return searched.picture?.close();
        const told = this.#session.announce(searched, (own) => this.#count.tell(own));
        motion.observe(told, searched.timeMs);
        move(onScreenMs);
      },
    });
    this.#feed = feed;
    feed.start();
  }
}
