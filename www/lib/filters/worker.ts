/** The worker behind `Filters`. It closes every picture that it is given, and frees every image. */
import { type GpuBackend, loadWasm } from "../backend.js";
import { receive } from "../picture/receive.js";
import type { Snapshot } from "../picture/snapshot.js";
import type {
  ColorBlob,
  Corner,
  Decision,
  FilterImage,
  Harris,
  HsvRange,
  Way,
} from "../wasm/vision-webgl2.js";
import { serve, transfer } from "../worker/serve.js";
import type { Recipe } from "./chain.js";

/** What to make of a chain's result. Any number of these share one upload and one run of the chain. */
export interface Wanted {
  bitmap?: true;
  pixels?: true;
  /** With a `stride`, only every so many rows and columns are counted, which is far quicker. */
  histogram?: { stride?: number };
  corners?: Harris;
  blobs?: { minArea?: number };
  colors?: { ranges: HsvRange[]; minArea?: number };
  ways?: true;
}

export interface Answers {
  /** For a `bitmaprenderer` canvas or `drawImage`. It never left the GPU. */
  bitmap: ImageBitmap;
  pixels: ImageData;
  /** 256 counts for a grey result, or for each of red, green and blue. */
  histogram: number[][];
  /** Harris corners, strongest first. */
  corners: Corner[];
  /** The blobs of the result's bright pixels, largest first. */
  blobs: ColorBlob[];
  /** The blobs of each range. */
  colors: ColorBlob[][];
  /** For each operator that has several ways: their times, and the one taken. */
  ways: Decision[];
}

/** Answers what is `wanted` of `result`, and frees it. */
async function answer(result: FilterImage, wanted: Wanted): Promise<Partial<Answers>> {
  const { histogram, corners, blobs, colors } = wanted;
  const answers: Partial<Answers> = {};
  try {
    if (histogram) answers.histogram = await result.histogram(histogram.stride ?? 1);
    if (corners) answers.corners = await result.corners(corners);
    if (blobs) answers.blobs = await result.blobs(blobs.minArea ?? 1);
    if (colors) answers.colors = await result.findColors(colors.ranges, colors.minArea ?? 1);
    if (wanted.pixels) answers.pixels = await result.pixels();
  } catch (error) {
    result.free();
    throw error;
  }
  if (wanted.bitmap) answers.bitmap = result.intoBitmap();
  else result.free();
  return answers;
}

async function open(backend: GpuBackend, preferred: Way[] = []) {
  const wasm = await loadWasm(backend, {
    webgpu: () => import("../wasm/vision-webgpu.js"),
    webgl2: () => import("../wasm/vision-webgl2.js"),
  });
  const device = await wasm.FilterDevice.open();
  device.prefer(preferred);

  async function run(picture: Snapshot, { text, region }: Recipe, wanted: Wanted) {
    const source = await receive(picture, wasm.checkHeader, async (held) => device.upload(held));
    try {
      const ways = wanted.ways && { ways: await source.explain(text, region) };
      const answers = { ...ways, ...(await answer(await source.apply(text, region), wanted)) };
      return transfer(answers, [answers.bitmap ?? [], answers.pixels?.data.buffer ?? []].flat());
    } finally {
      source.free();
    }
  }

  let lastJob: Promise<unknown> = Promise.resolve();
  return {
    checkSize: wasm.checkSize,
    async roundTrip(frame: VideoFrame) {
      const { pixels } = await run({ picture: frame }, { text: "" }, { pixels: true });
      return new Uint8Array(pixels?.data ?? []);
    },
    operators: wasm.operators,
    parse: wasm.parseChain,
    prefer: (ways: Way[]) => device.prefer(ways),
    /** Jobs take turns, in the order in which they came. */
    run(...args: Parameters<typeof run>) {
      const job = lastJob.then(() => run(...args));
      lastJob = job.catch(() => {});
      return job;
    },
  };
}

export type FiltersApi = Awaited<ReturnType<typeof open>>;

serve(open);
