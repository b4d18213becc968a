/** Options and results. Their fields are declared once, in Rust, and generated from there. */
/// <reference lib="esnext.disposable" preserve="true" />
import type { Backend } from "./backend.js";
import type {
  Barcode,
  BarcodeOptions,
  Detection,
  LineOptions,
  Marker,
  MarkerOptions,
  Stage,
} from "./wasm/vision-webgl2.js";

export type {
  Barcode,
  BarcodeOptions,
  Board,
  Calibration,
  CalibrationTarget,
  CharucoCorner,
  FocalLength,
  Format,
  Intrinsics,
  Line,
  LineOptions,
  Marker,
  MarkerDictionary,
  MarkerOptions,
  MarkerSheet,
  Pose,
  Quad,
  Region,
  Stage,
  Timing,
} from "./wasm/vision-webgl2.js";
export type { Backend };

/** `[x, y]` in the picture's own pixels, from its top-left corner. */
export type Point = readonly [number, number];

/** Which jobs to run: `true` for a job's defaults. If none is named, barcodes are read. */
export interface JobOptions {
  barcodes?: boolean | BarcodeOptions;
  markers?: boolean | MarkerOptions;
  lines?: boolean | LineOptions;
  /** In video, reports each physical code once in `counted`, even if the camera comes back to it. */
  count?: boolean;
}

/** How far each side lies inside the picture, as a fraction of its width or height. 0 if left out. */
export interface Insets {
  left?: number;
  top?: number;
  right?: number;
  bottom?: number;
}

/** What is searched, and which codes are sent as `scan`. */
export interface ScanOptions {
  /** Only this part is searched. In video, the insets are of what the element shows. */
  scanRegion?: Insets;
  /**
   * Scans only the code that is held in the middle of the region, after `dwellMs`: 400 by default, and
   * `Infinity` for taps alone.
   */
  aim?: boolean | { dwellMs?: number };
  /**
   * The same format and text is scanned again after this long, and no sooner. Without it, each physical
   * code is scanned once for as long as it stays in view.
   */
  duplicateIntervalMs?: number;
  /** Beeps at each scan. */
  beep?: boolean;
  /** Vibrates at each scan. */
  vibrate?: boolean;
  /** Adds the frame that was read to events, as `image`. */
  keepFrame?: boolean;
}

/** How much of the library's code has arrived. */
export interface Progress {
  loadedBytes: number;
  totalBytes: number;
}

export interface LensOptions extends JobOptions, ScanOptions {
  /** Called while the code is downloaded. */
  onProgress?(progress: Progress): void;
  /** `auto`, the default, starts on the CPU, and changes to a GPU when a job needs one or the CPU is too slow. */
  backend?: Backend | "auto";
}

export interface Result extends Detection {
  /** Empty unless `Lens.inspecting` is on. */
  stages: Stage[];
  /** With `count`, what has been counted and where. Keep it with your totals, for `Lens.restartCount`. */
  countMap?: Uint32Array;
}

/** The frame that something was found in. */
export interface FrameInfo {
  /** When it was shown, on the clock of `performance.now()`; in a recording, its place in that. */
  timeMs: number;
  /** With `keepFrame`, its pixels, which `corners` refer to. */
  image?: ImageBitmap;
}

export interface Aim {
  /** Where the user is to put a code. */
  point: Point;
  /** The code that is there. */
  trackId?: number;
  /** How much of the dwell has passed, from 0 to 1. */
  progress: number;
}

/** What `Overlay.draw` shows the user to aim with, in the picture's pixels. */
export interface Viewfinder {
  /** Of the scan region. */
  corners?: readonly Point[];
  aim?: Aim;
}

/** Its `image` has to be read before the next frame's result comes. */
export interface VideoResult extends Result, FrameInfo {
  /** What this frame sent as `scan` and `addon`. */
  scanned: Scan[];
  /** With a scan region, or in aim mode. */
  viewfinder?: Viewfinder;
}

/** `Kind`, on which the fields that only `Other` has can be read, as `undefined`. */
type Unlike<Kind, Other> = Kind & { [Key in Exclude<keyof Other, keyof Kind>]?: undefined };

/** Something that is followed from frame to frame. */
export type Sighting = (Unlike<Barcode, Marker> | Unlike<Marker, Barcode>) & FrameInfo & { trackId: number };

/** A code to act on. */
export interface Scan extends Barcode, FrameInfo {
  trackId: number;
  /** In an `addon` event, the earlier scan that lacked the add-on. */
  replaces?: Scan;
}

/** Grey, RGB or RGBA bytes, row by row; their number tells which. An `ImageData` is one. */
export interface RawPixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

/** Anything that a browser can draw, a picture file or its bytes, or raw pixels. */
export type PictureSource = ImageBitmapSource | ArrayBuffer | Uint8Array | RawPixels;

/** What `Lens.selfTest` found. */
export interface DeviceReport {
  /** The library's. */
  version: string;
  backend: Backend;
  /** The GPU's name, which browsers may withhold. */
  adapter: string;
  /** Whether video reaches the worker as `VideoFrame`s, rather than through `ImageBitmap`s. */
  videoFrames: boolean;
  wasmBytes: number;
  gpuBytes: number;
}
