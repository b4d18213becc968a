/** The worker behind a `Lens`. It closes every picture that it is given. */
import { type Backend, loadWasm } from "../backend.js";
import type { Result } from "../types.js";
import type { Inspected, Jobs } from "../wasm/vision-webgl2.js";
import { serve, transfer } from "../worker/serve.js";
import { type Snapshot, unreadable } from "./source.js";

/** Enough to reach the size of a JPEG past its previews and depth maps. */
const HEAD_BYTES = 1 << 21;
const JPEG_START = [0xff, 0xd8];

async function using<Picture extends { close(): void }, Answer>(
  picture: Picture,
  work: (picture: Picture) => Promise<Answer>,
): Promise<Answer> {
  try {
    return await work(picture);
  } finally {
    picture.close();
  }
}

/** Only a closed bitmap can be 0×0. */
async function emptyBitmap(): Promise<ImageBitmap> {
  return using(await createImageBitmap(new ImageData(1, 1)), async (bitmap) => bitmap);
}

function toResult({ detection, stages }: Inspected): Result {
  return transfer(
    { ...detection, stages },
    stages.flatMap(({ image }) => image ?? []),
  );
}

export interface Setup {
  /** The jobs for video. */
  jobs: Jobs;
  /** The highest id that an earlier worker gave, so that none comes twice. */
  lastTrackId: number;
}

function renumber(result: Result, lastTrackId: number): Result {
  const { barcodes, markers, entered = [], left = [], counted = [] } = result;
  for (const item of [barcodes, markers, entered, left, counted].flat()) {
    if (item.trackId !== undefined) item.trackId += lastTrackId;
  }
  return result;
}

async function open(backend: Backend, setup: Setup = { jobs: {}, lastTrackId: 0 }) {
  const wasm = await loadWasm(backend, {
    webgpu: () => import("../wasm/vision-webgpu.js"),
    webgl2: () => import("../wasm/vision-webgl2.js"),
  });
  const vision = await wasm.Vision.open(backend !== "cpu");
  vision.configure(setup.jobs);

  async function decode(file: Blob): Promise<Snapshot> {
    const head = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
    wasm.checkHeader(head);
    const picture = await createImageBitmap(file, { premultiplyAlpha: "none" }).catch(() =>
      Promise.reject(unreadable("The file is not a picture that this browser can read.")),
    );
    return { picture, opaque: JPEG_START.every((byte, index) => head[index] === byte) };
  }

  async function detect(
    { picture, opaque = false }: Snapshot,
    jobs: Jobs,
    shown?: string[],
  ): Promise<Result> {
    if (picture instanceof Blob) return detect(await decode(picture), jobs, shown);
    if (!picture) return toResult(await vision.detect(await emptyBitmap(), opaque, jobs, shown));
    return toResult(await using(picture, () => vision.detect(picture, opaque, jobs, shown)));
  }

  let lastStill: Promise<unknown> = Promise.resolve();
  let lastFrame = lastStill;
  let lastReset = lastStill;
  return {
    checkSize: wasm.checkSize,
    configure: (jobs: Jobs) => vision.configure(jobs),
    /** Pictures take turns, so that a hundred dropped photos need the memory of one. */
    detect(...args: Parameters<typeof detect>) {
      const result = lastStill.then(() => detect(...args));
      lastStill = result.catch(() => {});
      return result;
    },
    /** Frames overlap, and finish in order. */
    async track(picture: VideoFrame | ImageBitmap, seconds: number, shown?: string[]) {
      const tracking = lastReset.then(() => using(picture, () => vision.track(picture, seconds, shown)));
      lastFrame = tracking.catch(() => {});
      return renumber(toResult(await tracking), setup.lastTrackId);
    },
    reset() {
      lastReset = lastFrame.then(() => vision.reset());
    },
    roundTrip: (frame: VideoFrame) => using(frame, () => vision.roundTrip(frame)),
    async selfTest() {
      await vision.selfTest();
      const { memory } = await wasm.default();
      return { adapter: vision.adapter, gpuBytes: vision.gpuBytes, wasmBytes: memory.buffer.byteLength };
    },
  };
}

export type VisionApi = Awaited<ReturnType<typeof open>>;

serve(open);
