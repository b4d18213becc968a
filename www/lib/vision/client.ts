/** The page's side of the vision worker, shared by `Lens` and `BarcodeDetector`. */
import { gpuBackends } from "../backend.js";
import type { Backend, JobOptions, Result } from "../types.js";
import type { Jobs } from "../wasm/vision-webgl2.js";
import { LOST, Remote, type RemoteOptions, transfer } from "../worker/remote.js";
import { explainTaint, snapshot } from "./source.js";
import type { VisionApi } from "./worker.js";

export type Vision = Remote<VisionApi>;

const BACKENDS = ["auto", "webgpu", "webgl2", "cpu"];

export async function openVision(
  choice: Backend | "auto" = "auto",
  options?: Pick<RemoteOptions<Backend>, "setup" | "onLost">,
): Promise<Vision> {
  if (!BACKENDS.includes(choice))
    throw new TypeError(`Invalid options: the back ends are ${BACKENDS.join(", ")}.`);
  return Remote.open<VisionApi>({
    spawn: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
    backends: choice === "auto" ? [...(await gpuBackends()), "cpu"] : [choice],
    ...options,
  });
}

export function toJobs({ barcodes, markers, lines, count = false }: JobOptions): Jobs {
  const job = <Options>(choice?: boolean | Options) => (choice === true ? {} : choice || undefined);
  return { barcodes: job(barcodes ?? !(markers || lines)), markers: job(markers), lines: job(lines), count };
}

/**
 * Searches `source` as it is at the time of the call, even if the worker is still starting.
 * @param shown the stages whose images are wanted; all if left out
 */
export async function detect(
  vision: Vision | Promise<Vision>,
  source: ImageBitmapSource,
  jobs: Jobs,
  shown?: string[],
): Promise<Result> {
  const attempt = async () => {
    const taken = await snapshot(source, async (width, height) =>
      (await vision).call("checkSize", width, height),
    );
    const bitmaps = taken.picture instanceof ImageBitmap ? [taken.picture] : [];
    try {
      return await (await vision).call("detect", transfer(taken, bitmaps), jobs, shown);
    } catch (error) {
      for (const bitmap of bitmaps) bitmap.close();
      throw explainTaint(error as Error);
    }
  };
  // A device that was lost while idle shows it only now, and the next worker has a new one.
  return attempt().catch((error: Error) => (error.name === LOST ? attempt() : Promise.reject(error)));
}
