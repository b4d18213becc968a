/** Sends a video's frames to the worker as they are shown. A frame that finds it busy is dropped. */

import { explainTaint } from "../picture/send.js";
import { capture, takesVideoFrames } from "../picture/video-frames.js";
import type { Result } from "../types.js";
import { transfer } from "../worker/remote.js";
import type { Vision } from "./client.js";

/** The CPU works on one frame while the GPU works on the next. */
const FRAMES_IN_FLIGHT = 2;
/** The pause after an error doubles while errors last, so that retrying does not drain the battery. */
const REST_MS = { first: 250, last: 8000 };

export interface FeedListener {
  /** A new frame is on screen. */
  frame(timeMs: number): void;
  skips(): boolean;
  /** The stages whose images are wanted, or `undefined` for all. */
  shown(): string[] | undefined;
  /** The result for the frame of `timeMs`, when that of `onScreenMs` is showing. */
  result(result: Result, timeMs: number, onScreenMs: number): void;
  error(error: Error): void;
}

export class Feed {
  readonly #video: HTMLVideoElement;
  readonly #vision: Vision;
  readonly #listener: FeedListener;
  #callback = 0;
  #inFlight = 0;
  #onScreenMs = 0;
  #restMs = REST_MS.first;
  #restUntilMs = 0;
  #stopped = false;

  constructor(video: HTMLVideoElement, vision: Vision, listener: FeedListener) {
    this.#video = video;
    this.#vision = vision;
    this.#listener = listener;
  }

  /** Has the worker forget earlier frames, and begins with the one on screen. */
  start(): void {
    // This fails only with the worker, and the next one remembers nothing.
    this.#vision.call("reset").catch(() => {});
    this.#onFrame(performance.now());
  }

  /** Results that are on their way still reach the listener. */
  stop(): void {
    this.#stopped = true;
    this.#video.cancelVideoFrameCallback(this.#callback);
  }

  #onFrame(timeMs: number): void {
    this.#callback = this.#video.requestVideoFrameCallback((nextMs) => this.#onFrame(nextMs));
    if (document.hidden || !this.#hasFrame()) return;
    this.#onScreenMs = timeMs;
    const isFree = this.#inFlight < FRAMES_IN_FLIGHT && timeMs >= this.#restUntilMs;
    if (isFree && !this.#listener.skips()) void this.#search();
    this.#listener.frame(timeMs);
  }

  #hasFrame(): boolean {
    const video = this.#video;
    return !this.#stopped && video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0;
  }

  async #search(): Promise<void> {
    this.#inFlight++;
    let picture: VideoFrame | ImageBitmap | undefined;
    try {
      const asVideoFrame = await takesVideoFrames(this.#vision);
      if (!this.#hasFrame()) return;
      const timeMs = this.#onScreenMs;
      picture = await capture(this.#video, asVideoFrame);
      if (this.#stopped) return;
      const shown = this.#listener.shown();
      const result = await this.#vision.call("track", transfer(picture, [picture]), timeMs / 1000, shown);
      this.#restMs = REST_MS.first;
      this.#listener.result(result, timeMs, this.#onScreenMs);
    } catch (error) {
      // The other frame in flight fails for the same reason.
      if (performance.now() < this.#restUntilMs || !this.#hasFrame()) return;
      this.#restUntilMs = performance.now() + this.#restMs;
      this.#restMs = Math.min(2 * this.#restMs, REST_MS.last);
      this.#listener.error(explainTaint(error as Error));
    } finally {
      // Closing one that was transferred does nothing.
      picture?.close();
      this.#inFlight--;
    }
  }
}
