/** Turns anything that `createImageBitmap` takes into something that can go to a worker. */

export interface Snapshot {
  /** Files are decoded in the worker. A source without pixels has no picture. */
  picture?: ImageBitmap | Blob;
  /** Whether it is known to have no transparency, which saves a pass. */
  opaque?: boolean;
}

/** Unlike `instanceof`, this also knows objects from other frames. */
function kindOf(source: unknown): string {
  return Object(source)[Symbol.toStringTag];
}

export function unreadable(why: string): DOMException {
  return new DOMException(why, "InvalidStateError");
}

/** Browsers refuse to move another origin's pixels, each with its own error. */
export function explainTaint(error: Error): Error {
  if (error.name !== "DataCloneError") return error;
  return new DOMException("The picture comes from another origin, without CORS approval.", "SecurityError");
}

async function whenLoaded(image: HTMLImageElement): Promise<void> {
  const isBroken = () => Promise.reject(unreadable("The image is broken, or has no source."));
  if (!image.complete || image.naturalWidth === 0) await image.decode().catch(isBroken);
}

/**
 * The source as it is now. The source itself is left as it is.
 * @param checkSize is asked before an image is decoded
 */
export async function snapshot(
  source: ImageBitmapSource,
  checkSize: (width: number, height: number) => Promise<void>,
): Promise<Snapshot> {
  const kind = kindOf(source);
  if (kind === "Blob" || kind === "File") return { picture: source as Blob };
  if (kind === "HTMLImageElement") {
    const image = source as HTMLImageElement;
    await whenLoaded(image);
    if (image.naturalWidth === 0 || image.naturalHeight === 0) return {};
    await checkSize(image.naturalWidth, image.naturalHeight);
  } else if (kind === "HTMLVideoElement") {
    const video = source as HTMLVideoElement;
    if (video.readyState < video.HAVE_CURRENT_DATA) throw unreadable("The video has no frame yet.");
    if (video.videoWidth === 0) return {};
  } else if (kind === "HTMLCanvasElement" || kind === "OffscreenCanvas") {
    const canvas = source as OffscreenCanvas;
    if (canvas.width === 0 || canvas.height === 0) return {};
  }
  const picture = await createImageBitmap(source, { premultiplyAlpha: "none" });
  return { picture, opaque: kind === "HTMLVideoElement" };
}
