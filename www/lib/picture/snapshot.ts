/** Turns anything that `createImageBitmap` takes into something that can go to a worker. */
import type { PictureSource, RawPixels } from "../types.js";
import { ofBytes } from "./bytes.js";
import { turnOf, UPRIGHT } from "./orientation.js";
import { type PooledPixels, toPooled } from "./pooled-pixels.js";
import type { Display } from "./upright.js";

/** An image up to this size, which covers phones' photos, is decoded without first asking for the limits. */
const UNCHECKED_PIXELS = 1 << 26;

export interface Snapshot {
  /** Files are decoded in the worker. A source without pixels has no picture. */
  picture?: ImageBitmap | VideoFrame | Blob;
  /** If the picture is a `VideoFrame`, how that is displayed. */
  display?: Display;
  /** An `ImageData` comes this way instead. */
  pooled?: PooledPixels;
  /** And other raw pixels this way, for vision only. */
  pixels?: RawPixels;
  /** In Node, a file's bytes. */
  file?: ArrayBuffer;
  /** Whether it is known to have no transparency, which saves a pass over every pixel. */
  opaque?: boolean;
}

/** Unlike `instanceof`, this also knows objects from other frames. */
export function kindOf(source: unknown): string {
  return Object(source)[Symbol.toStringTag];
}

export function unreadable(why: string): DOMException {
  return new DOMException(why, "InvalidStateError");
}

/** Shaders take alpha that is not premultiplied. */
export function toBitmap(source: ImageBitmapSource): Promise<ImageBitmap> {
  return createImageBitmap(source, { premultiplyAlpha: "none" });
}

/** A broken image has no size either, but only it cannot be drawn. */
function isEmpty(image: HTMLImageElement): boolean {
  if (!image.complete || !image.currentSrc || image.naturalWidth * image.naturalHeight > 0) return false;
  try {
    new OffscreenCanvas(1, 1).getContext("2d")?.drawImage(image, 0, 0);
    return true;
  } catch {
    return false;
  }
}

/** An image that has loaded is taken before the first `await`, since its `src` may be changed next. */
async function ofImage(image: HTMLImageElement, checkSize: SizeCheck): Promise<Snapshot> {
  const { src } = image;
  if (!image.complete) await image.decode().catch(() => {});
  const [width, height] = [image.naturalWidth, image.naturalHeight];
  if (width * height > UNCHECKED_PIXELS) await checkSize(width, height);
  if (image.src !== src) throw unreadable("The image was replaced before it had loaded.");
  if (isEmpty(image)) return {};
  if (width * height === 0) throw unreadable("The image is broken, or has no source.");
  return { picture: await toBitmap(image) };
}

function frameOf(source: CanvasImageSource): VideoFrame | undefined {
  try {
    return new VideoFrame(source, { timestamp: 0 });
  } catch {
    return undefined;
  }
}

/** A frame says whether it has alpha, and one without shares the source's pixels instead of copying them. */
async function ofPixels(source: CanvasImageSource, width: number, height: number): Promise<Snapshot> {
  const frame = frameOf(source);
  const opaque = frame?.format?.includes("A") === false;
  if (opaque && frame.displayWidth === width && frame.displayHeight === height)
    return { picture: frame, display: { width, height, turn: UPRIGHT }, opaque };
  frame?.close();
  return { picture: await toBitmap(source), opaque };
}

/** Chromium reports a video ready some 50 ms before it gives out its first frame. */
export function givesFrame(video: HTMLVideoElement): boolean {
  const frame = frameOf(video);
  frame?.close();
  return frame !== undefined;
}

/**
 * The frame on screen, which is taken to be opaque.
 * @param asVideoFrame off, it is copied, which blocks the page in WebKit
 */
export async function ofVideo(video: HTMLVideoElement, asVideoFrame = true): Promise<Snapshot> {
  const frame = asVideoFrame && frameOf(video);
  if (!frame) return { picture: await createImageBitmap(video), opaque: true };
  const display = { width: video.videoWidth, height: video.videoHeight, turn: turnOf(video, frame) };
  return { picture: frame, display, opaque: true };
}

type SizeCheck = (width: number, height: number) => Promise<void>;

/**
 * The source as it is now. The source itself is left as it is.
 * @param checkSize is asked before an image is decoded
 */
export async function snapshot(source: PictureSource, checkSize: SizeCheck): Promise<Snapshot> {
  const bytes = ofBytes(source, kindOf(source));
  if (bytes) return bytes;
  switch (kindOf(source)) {
    case "HTMLImageElement":
      return ofImage(source as HTMLImageElement, checkSize);
    case "HTMLVideoElement": {
      const video = source as HTMLVideoElement;
      if (video.readyState < video.HAVE_CURRENT_DATA) throw unreadable("The video has no frame yet.");
      return video.videoWidth === 0 ? {} : ofVideo(video);
    }
    case "VideoFrame": {
      const frame = source as VideoFrame;
      return ofPixels(frame, frame.displayWidth, frame.displayHeight);
    }
    case "ImageBitmap": {
      const bitmap = source as ImageBitmap;
      return ofPixels(bitmap, bitmap.width, bitmap.height);
    }
    case "ImageData": {
      const pixels = source as ImageData;
      if (pixels.data.length === 0) throw unreadable("The pixels have been transferred away.");
      const pooled = toPooled(pixels);
      return pooled ? { pooled } : { picture: await toBitmap(pixels) };
    }
    default: {
      const canvas = Object(source) as OffscreenCanvas;
      return canvas.width === 0 || canvas.height === 0 ? {} : { picture: await toBitmap(canvas) };
    }
  }
}
