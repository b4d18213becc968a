/** Barcodes, markers and lines from pictures and cameras. */
export type { Camera, CameraEvents, Zoom } from "./camera/camera.js";
export { Lens, type LensEvents } from "./lens.js";
export { type Highlight, highlightsOf, Overlay } from "./overlay/overlay.js";
export type * from "./types.js";
