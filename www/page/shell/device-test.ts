/** The self-test and a short benchmark on each back end, as lines to paste into a bug report. */
import { Lens } from "../../lib/index.js";
import { messageOf } from "../dom.js";
import { loadSample } from "./sources.js";

const JOBS = ["barcodes", "markers", "lines"] as const;
/** Each job runs this often, or for this long, after one run that compiles its shaders. */
const RUNS = 9;
const BUDGET_MS = 1000;

export async function* testDevice(): AsyncGenerator<string> {
  yield navigator.userAgent;
  yield `${navigator.hardwareConcurrency} cores, ${screen.width}×${screen.height} at ${devicePixelRatio}×`;
  for (const backend of ["webgpu", "webgl2"] as const) {
    let lens: Lens | undefined;
    try {
      const start = performance.now();
      lens = await Lens.create({ backend });
      const openMs = Math.round(performance.now() - start);
      const { adapter, videoFrames } = await lens.selfTest();
      yield `${backend}: self-test passed, opened in ${openMs} ms`;
      yield `  ${adapter || "unnamed GPU"}, video as ${videoFrames ? "VideoFrame" : "ImageBitmap"}`;
      yield* benchmark(lens);
    } catch (error) {
      yield `${backend}: ${messageOf(error)}`;
    } finally {
      lens?.close();
    }
  }
}

async function* benchmark(lens: Lens): AsyncGenerator<string> {
  const picture = await createImageBitmap(await loadSample());
  try {
    for (const job of JOBS) {
      await lens.configure({ barcodes: false, [job]: true });
      const first = await lens.detect(picture);
      const [times, start] = [[] as number[], performance.now()];
      while (times.length < RUNS && performance.now() - start < BUDGET_MS) {
        times.push((await lens.detect(picture)).timing.totalMs);
      }
      const median = times.sort((a, b) => a - b)[times.length >> 1]?.toFixed(1);
      yield `  ${job}: ${first[job].length} in the sample, ${median} ms (first ${first.timing.totalMs.toFixed(0)} ms)`;
    }
  } finally {
    picture.close();
  }
}
