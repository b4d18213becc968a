/** A phone's faults and its slow network, by stand-ins. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "./harness.js";
import { mockSafari } from "./mock-safari.js";
import { assertFound, BOTH_JOBS, CAMERA, nameOf, TRUTH } from "./scene.js";

const withoutWebGpu = () => Reflect.deleteProperty(Navigator.prototype, "gpu");

/** Has `patch` run in the worker that loads the module of `backend`. */
function patchDriver(page, backend, patch) {
  return page.route(`**/vision-${backend}.js`, async (route) => {
    const body = `${await (await route.fetch()).text()}\n;(${patch})();`;
    await route.fulfill({ contentType: "text/javascript", body });
  });
}

/** A lens that scans the camera, or with a `height` the scene on a canvas of 640 by that. */
function startScanning(page, options, height) {
  return page.evaluateHandle(
    async ([options, height]) => {
      const lens = await (await import("shaderlens")).Lens.create(options);
      const log = { enter: [], leave: [], error: [], backend: [] };
      for (const name in log) lens.addEventListener(name, ({ detail }) => log[name].push(detail));
      const frameWhere = (wanted) =>
        new Promise((resolve, reject) => {
          setTimeout(() => reject(new Error(`No frame where ${wanted}; ${JSON.stringify(log)}`)), 60_000);
          lens.addEventListener("frame", ({ detail }) => wanted(detail) && resolve(detail));
        });
      const video = Object.assign(document.body.appendChild(document.createElement("video")), {
        muted: true,
      });
      if (height) {
        const canvas = Object.assign(document.createElement("canvas"), { width: 640, height });
        const scene = await createImageBitmap(await (await fetch("/fixtures/lens/scene.png")).blob());
        const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
        setInterval(() => context.drawImage(scene, 0, 0), 50);
        video.srcObject = canvas.captureStream();
      }
      await lens.start(video);
      return { lens, video, log, frameWhere };
    },
    [options, height],
  );
}

const bothCodes = ({ frameWhere }) => frameWhere(({ barcodes }) => barcodes.length === 2);
const SENSORS = [-1, 1].flatMap((x) =>
  [-1, 1].flatMap((y) => [
    [x, 0, 0, y],
    [0, x, y, 0],
  ]),
);

for (const [shape, height] of [
  ["oblong", 480],
  ["square", 640],
]) {
  test(`Safari's ${shape} frames are read as the element shows them, however the phone is held`, async (t) => {
    const page = await openPage(t, { mock: mockSafari });
    const scanner = await startScanning(page, { backend: "cpu" }, height);
    for (const sensor of SENSORS) {
      const results = await scanner.evaluate(async ({ lens, video, frameWhere }, sensor) => {
        safari.sensor = sensor;
        screen.orientation.dispatchEvent(new Event("change"));
        const turnedAtMs = performance.now();
        const live = await frameWhere(({ timeMs, barcodes }) => timeMs > turnedAtMs && barcodes.length === 2);
        return [live, await lens.detect(video)];
      }, sensor);
      for (const { barcodes } of results) assertFound(barcodes, TRUTH.barcodes);
    }
    assert.deepEqual(
      await scanner.evaluate(({ log }) => [log.enter.length, log.leave.length, safari.blockingCalls]),
      [2, 0, 0],
    );
  });
}

test("a turned frame is cropped to what the element shows, and reaches markers and filters upright", async (t) => {
  const page = await openPage(t, { mock: mockSafari });
  await page.evaluate(() => Object.assign(safari, { sensor: [0, -1, 1, 0] }));
  const scanner = await startScanning(page, { ...BOTH_JOBS, backend: "webgl2" }, 480);
  const all = [...TRUTH.barcodes, ...TRUTH.markers];
  const isLeft = ({ corners }) => corners.every(([x]) => x < 400);
  const isSeen = ({ corners }) => corners.some(([x]) => x < 400);
  const { cropped, filtered } = await scanner.evaluate(async ({ lens, video, frameWhere }) => {
    const filters = await (await import("shaderlens/filters")).Filters.create({ backend: "webgl2" });
    await frameWhere(({ barcodes }) => barcodes.length === 2);
    const filtered = await lens.detect(await filters.read(video, "gray"));
    video.style.cssText = "width: 200px; height: 240px; object-fit: cover; object-position: left";
    const croppedAtMs = performance.now();
    return { filtered, cropped: await frameWhere(({ timeMs }) => timeMs > croppedAtMs) };
  });
  assertFound([...filtered.barcodes, ...filtered.markers], all);
  assert.ok(all.some(isLeft) && !all.every(isSeen));
  const partlyShown = all.filter((item) => isSeen(item) && !isLeft(item)).map(nameOf);
  const found = [...cropped.barcodes, ...cropped.markers].filter(
    (item) => !partlyShown.includes(nameOf(item)),
  );
  assertFound(found, all.filter(isLeft));
});

const CHANGEOVERS = {
  "markers are asked for": (_, scanner) =>
    scanner.evaluate(({ lens }, jobs) => lens.configure({ ...jobs, count: true }), BOTH_JOBS),
  "the CPU is too slow": (page) =>
    page.workers()[0].evaluate(() => {
      const now = Performance.prototype.now.bind(performance);
      Performance.prototype.now = () => 1000 * now();
    }),
};

for (const [cause, bringAbout] of Object.entries(CHANGEOVERS)) {
  test(`auto starts on the CPU, and changes over with its tracks and its count when ${cause}`, async (t) => {
    const page = await openPage(t, { camera: CAMERA, mock: withoutWebGpu });
    const scanner = await startScanning(page, { count: true });
    const before = await scanner.evaluate(bothCodes);
    await bringAbout(page, scanner);
    const after = await scanner.evaluate(({ frameWhere }) =>
      frameWhere(({ backend, barcodes }) => backend !== "cpu" && barcodes.length === 2),
    );
    const idsOf = ({ barcodes }) => barcodes.map(({ text, trackId }) => `${text} ${trackId}`).sort();
    assert.deepEqual([before.backend, after.backend, idsOf(after)], ["cpu", "webgl2", idsOf(before)]);
    assert.deepEqual([after.counted, after.countMap.length], [undefined, before.countMap.length]);
    const { enter, ...others } = await scanner.evaluate(({ log }) => log);
    assertFound(
      enter.filter(({ text }) => text),
      TRUTH.barcodes,
    );
    assert.equal(new Set(enter.map(({ trackId }) => trackId)).size, enter.length);
    assert.deepEqual(others, { leave: [], error: [], backend: ["webgl2"] });
  });
}

test("a driver that refuses only the real shaders is passed over, and the CPU goes on reading", async (t) => {
  const page = await openPage(t, { camera: CAMERA, mock: withoutWebGpu });
  await patchDriver(page, "webgl2", () => {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
      shaderSource.call(this, shader, source.includes("sixteen_at") ? `${source} refused` : source);
    };
  });
  const scanner = await startScanning(page, {});
  const refusal = await scanner.evaluate(({ lens }) =>
    lens.configure({ markers: true }).catch(({ name }) => name),
  );
  const { backend, barcodes } = await scanner.evaluate(bothCodes);
  assert.deepEqual([refusal, backend], ["NotSupportedError", "cpu"]);
  assertFound(barcodes, TRUTH.barcodes);
});

test("WebGL2 takes flat varyings from the first vertex where that is offered, and polls without messages", async (t) => {
  const page = await openPage(t);
  await patchDriver(page, "webgl2", () => {
    const { getExtension } = WebGL2RenderingContext.prototype;
    const offered = { provokingVertexWEBGL: (convention) => Object.assign(self, { convention }) };
    WebGL2RenderingContext.prototype.getExtension = function (name) {
      return name === "WEBGL_provoking_vertex" ? offered : getExtension.call(this, name);
    };
    self.MessageChannel = self.scheduler = undefined;
  });
  await page.evaluate(async () => {
    window.lens = await (await import("shaderlens")).Lens.create({ backend: "webgl2" });
  });
  assert.equal(await page.workers()[0].evaluate(() => self.convention), 0x8e4d);
});

test("the first barcode takes three requests, with progress, and a failed download is named", async (t) => {
  const page = await openPage(t);
  const requests = [];
  page.on(
    "request",
    (request) => request.url().includes("/lib/") && requests.push(request.url().split("/lib/")[1]),
  );
  const read = () =>
    page.evaluate(async () => {
      let progress;
      const lens = await (await import("shaderlens")).Lens.create({
        onProgress: (latest) => (progress = latest),
      });
      const { barcodes } = await lens.detect(await (await fetch("/fixtures/lens/scene.png")).blob());
      return [barcodes.length, progress.loadedBytes / progress.totalBytes];
    });
  await page.route("**/*.wasm", (route) => route.abort(), { times: 1 });
  await assert.rejects(read(), /NetworkError.*could not be downloaded/);
  assert.deepEqual(await read(), [2, 1]);
  assert.deepEqual([...new Set(requests)].sort(), [
    "index.js",
    "vision/worker.js",
    "wasm/vision-cpu_bg.wasm",
  ]);
});

test("where frames declare their rotation, the page neither draws nor copies one", async (t) => {
  const page = await openPage(t);
  await page.evaluate(() => {
    window.conversions = 0;
    for (const [owner, name] of [
      [window, "createImageBitmap"],
      [OffscreenCanvasRenderingContext2D.prototype, "drawImage"],
    ]) {
      const native = owner[name];
      owner[name] = function (source, ...rest) {
        if (source instanceof HTMLVideoElement) conversions++;
        return native.call(this, source, ...rest);
      };
    }
  });
  await (await startScanning(page, { backend: "cpu" }, 480)).evaluate(bothCodes);
  assert.equal(await page.evaluate(() => conversions), 0);
});
