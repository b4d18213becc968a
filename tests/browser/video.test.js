import assert from "node:assert/strict";
import { test } from "node:test";
import { Motion } from "../../dist/lib/vision/motion.js";
import { BACKENDS, openPage } from "./harness.js";
import { assertFound, BOTH_JOBS, CAMERA, nameOf, TRUTH } from "./scene.js";

const EVERYTHING = [...TRUTH.barcodes, ...TRUTH.markers];

/**
 * A lens that scans the fake camera, with a log of its events.
 * @param {import("playwright-core").Page} page
 * @param {import("shaderlens").LensOptions} options
 */
function startScanning(page, options) {
  return page.evaluateHandle(async (options) => {
    const { Lens } = await import("shaderlens");
    const lens = await Lens.create(options);
    /** @type {Record<"enter" | "leave", import("shaderlens").Sighting[]> & { error: string[] }} */
    const log = { enter: [], leave: [], error: [] };
    lens.addEventListener("enter", ({ detail }) => log.enter.push(detail));
    lens.addEventListener("leave", ({ detail }) => log.leave.push(detail));
    lens.addEventListener("error", ({ detail }) => log.error.push(detail.name));
    /** @type {(wanted: (result: import("shaderlens").Result) => unknown) => Promise<import("shaderlens").Result>} */
    const frameWhere = (wanted) =>
      new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`No frame where ${wanted}; ${JSON.stringify(log)}`)), 60_000);
        lens.addEventListener("frame", ({ detail }) => wanted(detail) && resolve(detail));
      });
    const video = document.body.appendChild(document.createElement("video"));
    await lens.start(video);
    return { lens, video, log, frameWhere };
  }, options);
}

/** Ways to break a worker from inside, at its next piece of GPU work. */
const MISHAPS = {
  "a lost WebGL context": () => {
    WebGL2RenderingContext.prototype.flush = WebGL2RenderingContext.prototype.drawArrays = function () {
      this.getExtension("WEBGL_lose_context")?.loseContext();
    };
  },
  "a trap": () => {
    WebGL2RenderingContext.prototype.texSubImage2D = () => {
      throw new Error("This makes wgpu panic.");
    };
  },
  "a lost WebGPU device": () => {
    const create = GPUDevice.prototype.createCommandEncoder;
    GPUDevice.prototype.createCommandEncoder = function (descriptor) {
      this.destroy();
      return create.call(this, descriptor);
    };
  },
};

for (const backend of BACKENDS) {
  test(`scanning the camera on ${backend}`, async (t) => {
    const page = await openPage(t, { camera: CAMERA });
    const scanner = await startScanning(page, { ...BOTH_JOBS, backend });
    const frameWithEverything = () =>
      scanner.evaluate(({ frameWhere }) =>
        frameWhere(({ barcodes, markers }) => barcodes.length + markers.length === 4),
      );

    await t.test("finds everything in its place, and each enters once", async () => {
      await frameWithEverything();
      const { barcodes, markers, timing, ...rest } = await frameWithEverything();
      assert.equal(rest.backend, backend);
      assertFound([...barcodes, ...markers], EVERYTHING);
      const log = await scanner.evaluate(({ log }) => log);
      assertFound(log.enter, EVERYTHING);
      assert.deepEqual([log.leave, log.error], [[], []]);
    });

    for (const [name, mishap] of Object.entries(MISHAPS)) {
      if (name.includes("WebGPU") !== (backend === "webgpu")) continue;
      await t.test(`goes on after ${name}, with new track ids`, async () => {
        await scanner.evaluate(({ log }) => log.error.splice(0));
        await Promise.all([page.waitForEvent("worker"), page.workers()[0]?.evaluate(mishap)]);
        await frameWithEverything();
        const log = await scanner.evaluate(({ log }) => log);
        assert.deepEqual(log.error, ["LostError"]);
        assert.equal(log.leave.length, log.enter.length - EVERYTHING.length);
        assert.equal(new Set(log.enter.map(({ trackId }) => trackId)).size, log.enter.length);
      });
    }

    await t.test("takes new options without stopping", async () => {
      const { barcodes } = await scanner.evaluate(async ({ lens, frameWhere }) => {
        await lens.configure({ barcodes: { formats: ["qr_code"] } });
        return frameWhere(({ barcodes, markers }) => barcodes.length + markers.length === 1);
      });
      assert.deepEqual(
        barcodes.map(({ format }) => format),
        ["qr_code"],
      );
    });

    await t.test("ends with a leave for every enter, and no worker", async () => {
      const [log] = await Promise.all([
        scanner.evaluate(({ lens, log }) => {
          lens.close();
          return log;
        }),
        page.workers()[0]?.waitForEvent("close"),
      ]);
      assert.deepEqual(log.leave.map(nameOf).sort(), log.enter.map(nameOf).sort());
    });
  });
}

test("a browser without VideoFrame scans through ImageBitmaps", async (t) => {
  const page = await openPage(t, {
    camera: CAMERA,
    mock: () => Reflect.deleteProperty(window, "VideoFrame"),
  });
  const scanner = await startScanning(page, { backend: "webgl2" });
  const { barcodes } = await scanner.evaluate(({ frameWhere }) =>
    frameWhere(({ barcodes }) => barcodes.length === 2),
  );
  assertFound(barcodes, TRUTH.barcodes);
});

test("a code that is shown again enters again, and a listener that stops hears of one only", async (t) => {
  const scanner = await startScanning(await openPage(t, { camera: CAMERA }), { backend: "cpu" });
  const counts = await scanner.evaluate(async ({ lens, video, log, frameWhere }) => {
    const [track] = /** @type {MediaStream} */ (video.srcObject).getVideoTracks();
    const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
    const scene = await createImageBitmap(await (await fetch("/fixtures/lens/scene.png")).blob());
    let isShown = true;
    setInterval(() => {
      canvas.getContext("2d")?.fillRect(0, 0, 640, 480);
      if (isShown) canvas.getContext("2d")?.drawImage(scene, 0, 0);
    }, 33);
    track?.stop();
    video.srcObject = canvas.captureStream();
    await video.play();

    await frameWhere(() => log.enter.length === 2);
    isShown = false;
    await frameWhere(() => log.leave.length === 2);
    isShown = true;
    await new Promise((resolve) => lens.addEventListener("enter", () => resolve(lens.stop())));
    await lens.detect(scene);
    return [log.enter.length, log.leave.length];
  });
  assert.deepEqual(counts, [3, 3]);
});

test("a count loses nothing and repeats nothing over a stop, a lost GPU or a damaged map", async (t) => {
  const page = await openPage(t, { camera: CAMERA });
  const scanner = await startScanning(page, { ...BOTH_JOBS, count: true, backend: "webgl2" });
  const counted = await scanner.evaluateHandle(async ({ lens, video, frameWhere }) => {
    const counted = [];
    lens.addEventListener("frame", ({ detail }) => counted.push(...(detail.counted ?? [])));
    await new Promise((resolve) =>
      lens.addEventListener("enter", () => resolve(lens.stop()), { once: true }),
    );
    await lens.start(video);
    await frameWhere(() => counted.length >= 2);
    return counted;
  });
  await Promise.all([
    page.waitForEvent("worker"),
    page.workers()[0]?.evaluate(MISHAPS["a lost WebGL context"]),
  ]);
  const refusal = await scanner.evaluate(async ({ lens, frameWhere }) => {
    const { countMap } = await frameWhere(({ barcodes }) => barcodes.length === 2);
    const refusal = await lens.restartCount(countMap?.subarray(0, -1)).catch(String);
    await frameWhere(({ barcodes }) => barcodes.length === 2);
    return refusal;
  });
  assert.match(refusal, /^TypeError.*damaged/);
  assertFound(await counted.jsonValue(), TRUTH.barcodes);

  await scanner.evaluate(({ lens }) => lens.restartCount());
  await page.waitForFunction((counted) => counted.length === 4, counted);
});

test("highlights are carried along between results, but not far, nor by jitter", () => {
  const motion = new Motion();
  const observe = (x, timeMs) =>
    motion.observe({ barcodes: [{ trackId: 1, corners: [[x, 0]] }], markers: [], regions: [] }, timeMs);
  const leftAt = (timeMs) => motion.at(timeMs).barcodes[0].corners[0][0];
  observe(100, 0);
  observe(120, 100);
  const moving = [leftAt(100), leftAt(150), leftAt(5000)];
  observe(120.5, 200);
  const lefts = [...moving, leftAt(300)];
  assert.deepEqual(lefts, [120, 130, 170, 120.5]);
});
