/** Registers the service worker, and tells it which back end's wasm this device needs. */
import type { Viewer } from "./viewer.js";

export function workOffline(viewer: Viewer): void {
  // Insecure origins and some private windows have no service workers; the page then works online.
  const worker = navigator.serviceWorker?.register("service-worker.js").then(
    () => navigator.serviceWorker.ready,
    () => undefined,
  );
  viewer.addEventListener("lens", async ({ detail: lens }) =>
    (await worker)?.active?.postMessage(lens.backend),
  );
}
