/** What the vision worker offers. It closes every picture that it is given. */
import type { Backend } from "../backend.js";
import { FrameReader } from "../picture/frame-reader.js";
import { receive, using } from "../picture/receive.js";
import type { Snapshot } from "../picture/snapshot.js";
import { taskQueue } from "../task-queue.js";
import type { RawPixels, Result } from "../types.js";
import type {
  Area,
  CalibrationTarget,
  CalibrationViews,
  Inspected,
  Jobs,
  MarkerSheet,
} from "../wasm/vision-webgl2.js";
import { LOST, transfer } from "../worker/protocol.js";
import { familiesOf, loadCodes, withExif } from "./markers.js";

/** The module for the CPU has only what barcodes need of this. */
export type Wasm = typeof import("../wasm/vision-webgl2.js");

export interface Setup {
  /** The jobs for video. */
  jobs: Jobs;
  /** What an earlier worker had counted. */
  countMap?: Uint32Array;
}

export interface Search {
  area?: Area;
  /** The stages whose images are wanted; all if left out. */
  shown?: string[];
}

function toResult({ detection, stages }: Inspected, countMap?: Uint32Array): Result {
  const { markers = [], lines = [] } = detection;
  return transfer({ ...detection, markers, lines, stages, ...(countMap && { countMap }) }, [
    ...stages.flatMap(({ image }) => image ?? []),
    ...(countMap ? [countMap.buffer] : []),
  ]);
}

/** The RGBA bytes of a frame by way of a canvas, which is what the CPU falls back on. */
function pixelsOf(frame: VideoFrame): Uint8Array {
  const { displayWidth: width, displayHeight: height } = frame;
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(frame, 0, 0);
  return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
}

export async function openEngine(wasm: Wasm, backend: Backend, setup: Setup = { jobs: {} }) {
  const vision = await wasm.Vision.open(backend !== "cpu");
  await loadCodes(wasm, familiesOf(setup.jobs));
  vision.configure(setup.jobs);
  vision.restartCount(setup.countMap);
  let isCounting = setup.jobs.count;

  type Searchable = ImageBitmap | VideoFrame | FrameReader | RawPixels;

  /** A GPU that refuses work is as good as lost, and is dropped if it does so again. */
  async function search(
    snapshot: Snapshot,
    work: (picture: Searchable, isOpaque: boolean) => Promise<Inspected>,
  ) {
    const { picture, display, pixels, opaque = false } = snapshot;
    try {
      if (pixels) return await work(pixels, opaque);
      if (display)
        return await using(new FrameReader(picture as VideoFrame, display), (frame) => work(frame, true));
      return await receive(snapshot, wasm.checkHeader, work);
    } catch (error) {
      const isRefusal = backend !== "cpu" && (error as Error).name === "OperationError";
      throw isRefusal ? Object.assign(error as Error, { name: LOST }) : error;
    }
  }

  const inTurn = taskQueue();
  let lastFrame: Promise<unknown> = Promise.resolve();
  let lastBreak = lastFrame;
  return {
    checkSize: wasm.checkSize,
    async markerSheet(sheet: MarkerSheet) {
      await loadCodes(wasm, [sheet?.family]);
      return wasm.markerSheet(sheet);
    },
    async calibrate(views: CalibrationViews, target: CalibrationTarget) {
      await loadCodes(wasm, [target?.sheet?.family, target?.board?.family]);
      return wasm.calibrate(views, target);
    },
    fromOpenCv: wasm.fromOpenCv,
    toOpenCv: wasm.toOpenCv,
    async configure(jobs: Jobs) {
      if (jobs.markers) await loadCodes(wasm, familiesOf(jobs));
      vision.configure(jobs);
      isCounting = jobs.count;
    },
    /** Pictures take turns, so that a hundred dropped photos need the memory of one. */
    async detect(snapshot: Snapshot, jobs: Jobs, { area = {}, shown }: Search = {}) {
      const detecting = inTurn(async () => {
        const own = await withExif(wasm, jobs, snapshot.picture);
        return search(snapshot, async (picture, isOpaque) => {
          await loadCodes(wasm, familiesOf(own));
          return vision.detect(picture, isOpaque, area, own, shown);
        });
      });
      return toResult(await detecting);
    },
    /** Frames finish in order. Live ones overlap, and their work is fitted to the device's speed. */
    async track(snapshot: Snapshot, seconds: number, isLive: boolean, { area = {}, shown }: Search = {}) {
      const counts = isCounting;
      const tracking = (isLive ? lastBreak : Promise.all([lastBreak, lastFrame])).then(() =>
        search(snapshot, (picture, isOpaque) =>
          vision.track(picture, isOpaque, area, seconds, isLive, shown),
        ),
      );
      lastFrame = Promise.allSettled([lastFrame, tracking]).then(() => {});
      return toResult(await tracking, counts ? vision.countMap() : undefined);
    },
    /** Forgets every track, once the frames that have been sent are done. */
    async reset() {
      lastBreak = lastFrame.then(() => vision.reset());
      await lastBreak;
    },
    countMap: () => vision.countMap(),
    restartCount: (countMap?: Uint32Array) => vision.restartCount(countMap),
    settleCount(isSameShelf: boolean) {
      vision.settleCount(isSameShelf);
      return vision.countMap();
    },
    roundTrip: (frame: VideoFrame) =>
      using(frame, async () => (backend === "cpu" ? pixelsOf(frame) : vision.roundTrip(frame))),
    async selfTest() {
      if (backend !== "cpu") await vision.selfTest();
      const { version, adapter, gpuBytes, wasmBytes } = vision;
      return { version, adapter, gpuBytes, wasmBytes };
    },
  };
}

export type VisionApi = Awaited<ReturnType<typeof openEngine>>;
