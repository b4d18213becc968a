/** Sends a video's frames to the worker as they are shown. A frame that finds it busy is dropped. */

import { explainTaint } from "../picture/send.js";
import { givesFrame, ofVideo, type Snapshot } from "../picture/snapshot.js";
import { drawUpright } from "../picture/upright.js";
import { takesVideoFrames } from "../picture/video-frames.js";
import { type HeldPicture, holdBitmap } from "../scanning/kept-frame.js";
import type { Searched } from "../scanning/session.js";
import type { Area } from "../wasm/vision-webgl2.js";
import { transfer } from "../worker/remote.js";
import type { Vision } from "./client.js";

/** The CPU works on one frame while the GPU works on the next. */
const FRAMES_IN_FLIGHT = 2;
/** The pause after an error doubles while errors last, so that retrying does not drain the battery. */
const BACKOFF_MS = { first: 250, last: 8000 };

export interface FeedListener {
  /** A new frame is on screen. */
  frame(timeMs: number): void;
  skips(): boolean;
  /** The stages whose images are wanted, or `undefined` for all. */
  shown(): string[] | undefined;
  /** Where to look in the frame on screen. */
  area(): Area;
  /** Whether results come with their frame. */
  keepsFrames(): boolean;
  /** A frame has been searched, and that of `onScreenMs` is showing. */
  result(searched: Searched, onScreenMs: number): void;
  error(error: Error): void;
}

/** Another handle to a snapshot's pixels, which stays on the page. */
function keep({ picture, display }: Snapshot): HeldPicture {
  if (!display) return holdBitmap(structuredClone(picture as ImageBitmap));
  const frame = (picture as VideoFrame).clone();
  return { toBitmap: () => drawUpright(frame, display), close: () => frame.close() };
}

export class Feed {
  readonly #video: HTMLVideoElement;
  readonly #vision: Vision;
  readonly #listener: FeedListener;
  #callback = 0;
  #inFlight = 0;
  #onScreenMs = 0;
  #backoffMs = BACKOFF_MS.first;
  #retryAtMs = 0;
  /** Frames before this one are not worth searching, says the last result. */
  #restUntilMs = 0;
  #stopped = false;

  constructor(video: HTMLVideoElement, vision: Vision, listener: FeedListener) {
    this.#video = video;
    this.#vision = vision;
    this.#listener = listener;
  }

  /** Has the worker forget earlier frames, and begins with the one on screen. */
  start(): void {
    // This fails only if the worker is lost, and the next one remembers nothing.
    this.#vision.call("reset").catch(() => {});
    this.#onFrame(performance.now(), true);
  }

  /** Results that are on their way still reach the listener. */
  stop(): void {
    this.#stopped = true;
    this.#video.cancelVideoFrameCallback(this.#callback);
  }

  #onFrame(timeMs: number, isFirst = false): void {
    this.#callback = this.#video.requestVideoFrameCallback((nextMs) => this.#onFrame(nextMs));
    if (document.hidden || !this.#hasFrame()) return;
    this.#onScreenMs = timeMs;
    const isFree =
      this.#inFlight < FRAMES_IN_FLIGHT && timeMs >= Math.max(this.#retryAtMs, this.#restUntilMs);
    if (isFree && !this.#listener.skips()) void this.#search(isFirst);
    this.#listener.frame(timeMs);
  }

  #hasFrame(): boolean {
    const video = this.#video;
    return !this.#stopped && video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0;
  }

  async #search(isFirst: boolean): Promise<void> {
    this.#inFlight++;
    let picture: VideoFrame | ImageBitmap | undefined;
    let kept: HeldPicture | undefined;
    try {
      const asVideoFrame = await takesVideoFrames(this.#vision);
      if (!this.#hasFrame()) return;
      // A copy would keep the worker busy for longer than a playing video takes to present a frame.
      if (isFirst && asVideoFrame && !this.#video.paused && !givesFrame(this.#video)) return;
      const timeMs = this.#onScreenMs;
      const [area, shown] = [this.#listener.area(), this.#listener.shown()];
      const snapshot = await ofVideo(this.#video, asVideoFrame);
      picture = snapshot.picture as VideoFrame | ImageBitmap;
      if (this.#stopped) return;
      if (this.#listener.keepsFrames()) kept = keep(snapshot);
      const moved = transfer(snapshot, [picture]);
      const result = await this.#vision.call("track", moved, timeMs / 1000, true, { area, shown });
      this.#backoffMs = BACKOFF_MS.first;
      this.#restUntilMs = timeMs + (result.timing.restMs ?? 0);
      const searched = { result, timeMs, area, picture: kept };
      kept = undefined;
      this.#listener.result(searched, this.#onScreenMs);
    } catch (error) {
      // The other frame in flight fails for the same reason.
      if (performance.now() < this.#retryAtMs || !this.#hasFrame()) return;
      this.#retryAtMs = performance.now() + this.#backoffMs;
      this.#backoffMs = Math.min(2 * this.#backoffMs, BACKOFF_MS.last);
      this.#listener.error(explainTaint(error as Error));
    } finally {
      // Closing one that was transferred does nothing.
      picture?.close();
      kept?.close();
      this.#inFlight--;
    }
  }
}
