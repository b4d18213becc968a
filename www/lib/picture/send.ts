/** The page's side of a still picture's way to a worker; `receive.ts` is the other. */

import type { PictureSource } from "../types.js";
import { LOST, type Remote, transfer } from "../worker/remote.js";
import { type Snapshot, snapshot } from "./snapshot.js";
import { drawUpright } from "./upright.js";
import { takesVideoFrames } from "./video-frames.js";

/** What a worker offers so that pictures can be sent to it. */
export interface PictureApi {
  /** Throws if a picture of this size is past the limits. */
  checkSize(width: number, height: number): void;
  /** The RGBA bytes that the worker gets for a frame. */
  roundTrip(frame: VideoFrame): Promise<Uint8Array>;
}

export type Receiver = Pick<Remote<PictureApi>, "backend" | "call">;

/** Browsers refuse to move another origin's pixels, each with its own error. */
export function explainTaint(error: Error): Error {
  if (error.name !== "DataCloneError") return error;
  return new DOMException("The picture comes from another origin, without CORS approval.", "SecurityError");
}

/**
 * Has `call` pass `source` to a worker, as it is at this moment even if the worker is still starting.
 * A device that was lost while idle shows it only now, so after a loss the next worker gets one try.
 */
export async function send<Worker extends Receiver, Answer>(
  source: PictureSource,
  worker: Worker | Promise<Worker>,
  call: (worker: Worker, picture: Snapshot) => Promise<Answer>,
): Promise<Answer> {
  const attempt = async () => {
    const taken = await snapshot(source, async (...size) => (await worker).call("checkSize", ...size));
    const held = taken.picture && "close" in taken.picture ? [taken.picture] : [];
    try {
      if (taken.display && !(await takesVideoFrames(await worker))) {
        taken.picture = drawUpright(taken.picture as VideoFrame, taken.display);
        taken.display = undefined;
        held.push(taken.picture);
      }
      const { pooled, pixels, file } = taken;
      const copy = file ?? pooled?.bytes.buffer ?? (pixels?.data.buffer as ArrayBuffer | undefined);
      const moved: Transferable[] = copy ? [copy] : held.slice(-1);
      if (pooled?.pool) moved.push(pooled.pool);
      return await call(await worker, transfer(taken, moved));
    } catch (error) {
      throw explainTaint(error as Error);
    } finally {
      // Closing one that was transferred does nothing.
      for (const picture of held) picture.close();
    }
  };
  return attempt().catch((error: Error) => (error.name === LOST ? attempt() : Promise.reject(error)));
}
