/** The worker behind `Filters`. It closes every picture that it is given, and frees every image. */
import { type GpuBackend, loadWasm } from "../backend.js";
import { receive } from "../picture/receive.js";
import type { Snapshot } from "../picture/snapshot.js";
import { taskQueue } from "../task-queue.js";
import type { FilterImage, Way } from "../wasm/vision-webgl2.js";
import { serve, transfer } from "../worker/serve.js";
import type { Recipe } from "./chain.js";
import type { Answers, Wanted } from "./wanted.js";

/** Pixels travel as their bytes and width, since an `ImageData` would be copied. */
type Sent = Partial<Omit<Answers, "pixels">> & { pixels?: [Uint8ClampedArray<ArrayBuffer>, number] };

/** Answers what is `wanted` of `result`, and frees it. */
async function answer(result: FilterImage, wanted: Wanted, spare?: Uint8ClampedArray): Promise<Sent> {
  const { histogram, corners, blobs, colors, bitmap, pixels } = wanted;
  const answers: Sent = {};
  try {
    if (histogram) answers.histogram = await result.histogram(histogram.stride ?? 1);
    if (corners) answers.corners = await result.corners(corners);
    if (blobs) answers.blobs = await result.blobs(blobs.minArea ?? 1);
    if (colors) answers.colors = await result.findColors(colors.ranges, colors.minArea ?? 1);
    if (pixels && bitmap) answers.pixels = await result.share().intoPixels(spare);
  } catch (error) {
    result.free();
    throw error;
  }
  // Whichever takes the last handle fuses with the chain's last pass.
  if (bitmap) answers.bitmap = result.intoBitmap();
  else if (pixels) answers.pixels = await result.intoPixels(spare);
  else result.free();
  return answers;
}

type Held = ImageBitmap | ImageData | VideoFrame;

async function open(backend: GpuBackend, preferred: Way[] = []) {
  const wasm = await loadWasm(backend, {
    webgpu: () => import("../wasm/vision-webgpu.js"),
    webgl2: () => import("../wasm/vision-webgl2.js"),
  });
  const device = await wasm.FilterDevice.open();
  device.prefer(preferred);

  async function inTiles(held: Held, { text, region }: Recipe, { bitmap, pixels, ...rest }: Wanted) {
    const whole = Object.values(rest).some(Boolean) ? undefined : await device.inTiles(held, text, region);
    if (!whole) return undefined;
    const answers: Sent = pixels ? { pixels: whole } : {};
    if (bitmap) answers.bitmap = await createImageBitmap(new ImageData(...whole));
    return answers;
  }

  async function inOne(
    source: FilterImage,
    { text, region }: Recipe,
    wanted: Wanted,
    spare?: Uint8ClampedArray,
  ): Promise<Sent> {
    try {
      const ways = wanted.ways && { ways: await source.explain(text, region) };
      return { ...ways, ...(await answer(await source.apply(text, region), wanted, spare)) };
    } finally {
      source.free();
    }
  }

  /** @param spare the bytes of an earlier result, to be used again */
  async function run(picture: Snapshot, recipe: Recipe, wanted: Wanted, spare?: Uint8ClampedArray) {
    // A camera has few frames, so the picture is let go as soon as the GPU has it.
    const take = async (held: Held) => (await inTiles(held, recipe, wanted)) ?? device.upload(held);
    const taken = await receive(picture, wasm.checkHeader, take);
    const answers = taken instanceof wasm.FilterImage ? await inOne(taken, recipe, wanted, spare) : taken;
    return transfer(answers, [answers.bitmap ?? [], answers.pixels?.[0].buffer ?? []].flat());
  }

  const enqueue = taskQueue();
  return {
    checkSize: wasm.checkSize,
    async roundTrip(frame: VideoFrame) {
      const { pixels } = await run({ picture: frame }, { text: "" }, { pixels: true });
      return new Uint8Array(pixels?.[0] ?? []);
    },
    operators: wasm.operators,
    parse: wasm.parseChain,
    prefer: (ways: Way[]) => device.prefer(ways),
    /** Jobs run one at a time, in the order in which they came. */
    run: (...args: Parameters<typeof run>) => enqueue(() => run(...args)),
  };
}

export type FiltersApi = Awaited<ReturnType<typeof open>>;

serve(open);
