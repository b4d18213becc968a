/** The W3C Shape Detection API's `BarcodeDetector`, and a stand-in for the `barcode-detector` package. */
import { type BarcodeFormat, FORMATS, formatsNamed } from "./barcode-detector/formats.js";
import { bounds, type Rect } from "./overlay/bounds.js";
import type { Barcode, BarcodeOptions } from "./types.js";
import { detect, Vision } from "./vision/client.js";

export type { BarcodeFormat };

export interface BarcodeDetectorOptions {
  /** The formats to look for; all by default. */
  formats?: Iterable<BarcodeFormat>;
}

export interface Point2D {
  x: number;
  y: number;
}

export interface DetectedBarcode {
  boundingBox: DOMRectReadOnly;
  /** Clockwise from the symbol's own top-left. */
  cornerPoints: [Point2D, Point2D, Point2D, Point2D];
  format: BarcodeFormat;
  rawValue: string;
}

/** The API has no `close`, and people make a detector per picture, so all share one worker. */
let shared: Promise<Vision> | undefined;

function sharedVision(): Promise<Vision> {
  if (!shared) {
    shared = Vision.open();
    shared.catch(() => {
      shared = undefined;
    });
  }
  return shared;
}

/** Node has no such class, and gets its fields. */
function toDomRect({ x, y, width, height }: Rect): DOMRectReadOnly {
  const fields = { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height };
  return globalThis.DOMRectReadOnly?.fromRect(fields) ?? fields;
}

function toDetected({ corners, format, text }: Barcode): DetectedBarcode {
  return {
    boundingBox: toDomRect(bounds(corners)),
    cornerPoints: corners.map(([x, y]) => ({ x, y })) as DetectedBarcode["cornerPoints"],
    format,
    rawValue: text,
  };
}

/** Errors lose their class on the way from the worker. */
function toStandardError(error: Error): Error {
  return error.constructor === Error ? new DOMException(error.message, error.name) : error;
}

export class BarcodeDetector {
  readonly #options: BarcodeOptions = {};

  /** Throws a `TypeError` if `formats` is empty, or holds `unknown` or a name that is no format. */
  constructor(options?: BarcodeDetectorOptions) {
    if (options?.formats === undefined) return;
    const names = [...options.formats];
    if (names.length === 0) throw new TypeError("The list of formats is empty.");
    const formats = [...new Set(names.flatMap(formatsNamed))];
    this.#options = { formats, fullAscii: names.includes("code_39_extended") };
  }

  static async getSupportedFormats(): Promise<BarcodeFormat[]> {
    return [...FORMATS];
  }

  /** Searches `source` as it is at the call. */
  async detect(source: ImageBitmapSource): Promise<DetectedBarcode[]> {
    // To the reader, an empty list means all.
    if (this.#options.formats?.length === 0) return [];
    const jobs = { barcodes: this.#options };
    const { barcodes } = await detect(sharedVision(), source, jobs).catch((error) =>
      Promise.reject(toStandardError(error)),
    );
    return barcodes.map(toDetected);
  }
}

/**
 * With `fireImmediately`, starts the shared worker. There is no ZXing here, so its other options, and
 * the exports below, are only for code that was written for the `barcode-detector` package.
 */
export function prepareZXingModule(options?: {
  fireImmediately?: boolean;
  overrides?: unknown;
  equalityFn?: unknown;
}): Promise<void> | undefined {
  return options?.fireImmediately ? sharedVision().then(() => {}) : undefined;
}

/** Frees the shared worker. The next `detect` starts another. */
export function purgeZXingModule(): void {
  shared?.then((vision) => vision.close()).catch(() => {});
  shared = undefined;
}

/** Ignored: the wasm is always taken from beside this module. */
export function setZXingModuleOverrides(_overrides: unknown): void {}

export const ZXING_CPP_COMMIT: string = "";
export const ZXING_WASM_SHA256: string = "";
export const ZXING_WASM_VERSION: string = "";
