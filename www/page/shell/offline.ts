/** Registers the service worker, and tells it which GPU back end's wasm this device needs. */
import { gpuBackends } from "../../lib/backend.js";
import { GPU_BACKEND } from "./backend.js";
import type { Viewer } from "./viewer.js";

/** The rest is fetched once the lens has what it needs, or after this long on a tab that opens no lens. */
const HEAD_START_MS = 3000;

export function workOffline(viewer: Viewer): void {
  // Insecure origins and some private windows have no service workers; the page then works online.
  const worker = navigator.serviceWorker?.register("service-worker.js").then(
    () => navigator.serviceWorker.ready,
    () => undefined,
  );
  async function keepModules(): Promise<void> {
    const inUse = viewer.lens?.backend ?? "cpu";
    const [backend] = inUse === "cpu" ? await gpuBackends(GPU_BACKEND) : [inUse];
    (await worker)?.active?.postMessage(backend);
  }
  viewer.addEventListener("lens", keepModules);
  viewer.addEventListener("gpu", keepModules);
  addEventListener("online", keepModules);
  setTimeout(() => viewer.isLoading || keepModules(), HEAD_START_MS);
}
