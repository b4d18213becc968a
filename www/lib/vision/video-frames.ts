/** A video's frames as `VideoFrame`s, which cost no copy, wherever those reach the GPU intact. */
import { transfer } from "../worker/remote.js";
import type { Vision } from "./client.js";

const SIDE = 16;
const LUMA = { black: 16, white: 235 };
const NO_CHROMA = 128;
const isLit = (pixel: number) => pixel % SIDE < SIDE / 2 && pixel < (SIDE * SIDE) / 4;

/** A frame in a camera's format, white in its top-left corner only, so that any flip or turn shows. */
function testFrame(): VideoFrame {
  const planes = new Uint8Array(1.5 * SIDE * SIDE).fill(NO_CHROMA);
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) planes[pixel] = isLit(pixel) ? LUMA.white : LUMA.black;
  return new VideoFrame(planes, { format: "I420", codedWidth: SIDE, codedHeight: SIDE, timestamp: 0 });
}

/** Whether this browser can make a `VideoFrame`, move it to the worker, and upload it rightly. */
export async function takesVideoFrames(vision: Vision): Promise<boolean> {
  let frame: VideoFrame | undefined;
  try {
    frame = testFrame();
    const rgba = await vision.call("roundTrip", transfer(frame, [frame]));
    const greens = rgba.filter((_, index) => index % 4 === 1);
    return greens.length === SIDE * SIDE && greens.every((green, pixel) => green > 127 === isLit(pixel));
  } catch {
    return false;
  } finally {
    frame?.close();
  }
}

/** The frame on screen. The caller closes or transfers it. */
export async function capture(
  video: HTMLVideoElement,
  asVideoFrame: boolean,
): Promise<VideoFrame | ImageBitmap> {
  if (asVideoFrame) {
    const frame: VideoFrame & { rotation?: number; flip?: boolean } = new VideoFrame(video);
    // A phone held upright sends frames that are still to be turned, which not every upload does.
    const isAsShown = frame.displayWidth === video.videoWidth && frame.displayHeight === video.videoHeight;
    if (isAsShown && !frame.rotation && !frame.flip) return frame;
    frame.close();
  }
  return createImageBitmap(video);
}
