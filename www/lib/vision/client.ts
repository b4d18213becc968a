/** The page's side of the vision worker, shared by `Lens` and `BarcodeDetector`. */
import { gpuBackends } from "../backend.js";
import { send } from "../picture/send.js";
import type { Backend, JobOptions, Result } from "../types.js";
import type { Jobs } from "../wasm/vision-webgl2.js";
import { Remote, type RemoteOptions } from "../worker/remote.js";
import type { VisionApi } from "./worker.js";

export type Vision = Remote<VisionApi>;

export async function openVision(
  choice: Backend | "auto" = "auto",
  options?: Pick<RemoteOptions<Backend>, "setup" | "onLost">,
): Promise<Vision> {
  const gpus = choice === "cpu" ? [] : await gpuBackends(choice);
  return Remote.open<VisionApi>({
    spawn: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
    backends: choice === "auto" || choice === "cpu" ? [...gpus, "cpu"] : gpus,
    ...options,
  });
}

export function toJobs({ barcodes, markers, lines, count = false }: JobOptions): Jobs {
  const job = <Options>(choice?: boolean | Options) => (choice === true ? {} : choice || undefined);
  return { barcodes: job(barcodes ?? !(markers || lines)), markers: job(markers), lines: job(lines), count };
}

/** @param shown the stages whose images are wanted; all if left out */
export function detect(
  vision: Vision | Promise<Vision>,
  source: ImageBitmapSource,
  jobs: Jobs,
  shown?: string[],
): Promise<Result> {
  return send(source, vision, (worker, picture) => worker.call("detect", picture, jobs, shown));
}
