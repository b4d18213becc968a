/** Importing this defines the global `BarcodeDetector`, unless the browser has its own. */
import { BarcodeDetector as Detector } from "./barcode-detector.js";

export * from "./barcode-detector.js";

declare global {
  var BarcodeDetector: typeof Detector;
  type BarcodeDetector = Detector;
}

globalThis.BarcodeDetector ??= Detector;
