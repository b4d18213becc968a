/** Poses, their matrices, the three.js example, the sheet, and the page's Markers tab. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BACKENDS, openPage } from "./harness.js";
import { assertFound, CAMERA, TRUTH } from "./scene.js";

const SCENE = join(dirname(CAMERA), "scene.png");
const A4_MM = { width: 210, height: 297 };

/** @param {readonly (readonly number[])[]} corners */
const centreOf = (corners) =>
  [0, 1].map((axis) => corners.reduce((sum, corner) => sum + (corner[axis] ?? 0), 0) / 4);

/** @param {import("node:test").TestContext} t */
async function openTab(t) {
  const context = { viewport: { width: 390, height: 844 }, serviceWorkers: /** @type {const} */ ("block") };
  return openPage(t, { path: "/app/?backend=webgl2#markers", camera: CAMERA, context });
}

for (const backend of BACKENDS) {
  test(`on ${backend}, three.js puts a marker's corners where they are in the picture`, async (t) => {
    const page = await openPage(t, { camera: CAMERA });
    const projected = await page.evaluate(async (backend) => {
      const { Lens, modelViewMatrix, projectionMatrix } = await import("shaderlens");
      const path = "/repo/node_modules/three/build/three.module.js";
      const { Matrix4, Vector3 } = /** @type {typeof import("three")} */ (await import(path));
      const intrinsics = { fx: 700, fy: 700, cx: 290, cy: 260 };
      const lens = await Lens.create({ backend, markers: { size: 0.2, intrinsics } });
      const result = await lens.detect(await (await fetch("/fixtures/lens/scene.png")).blob());
      const projection = new Matrix4().fromArray(projectionMatrix(result));
      return result.markers.map(({ id, pose }) => {
        const modelView = new Matrix4().fromArray(pose ? modelViewMatrix(pose) : []);
        const corners = [
          [-0.1, 0.1],
          [0.1, 0.1],
          [0.1, -0.1],
          [-0.1, -0.1],
        ].map(([x, y]) => {
          const clip = new Vector3(x, y, 0).applyMatrix4(modelView).applyMatrix4(projection);
          return [(1 + clip.x) * 320, (1 - clip.y) * 240];
        });
        return { id, corners };
      });
    }, backend);
    assertFound(projected, TRUTH.markers, 0.2);
  });
}

test("the three.js example draws a cube on each marker, and nothing elsewhere", async (t) => {
  // Lets the test read the example's canvas between frames.
  const mock = () => {
    const { getContext } = HTMLCanvasElement.prototype;
    /** @this {HTMLCanvasElement} @param {string} kind @param {object} options */
    function keeping(kind, options) {
      return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
    }
    Object.assign(HTMLCanvasElement.prototype, { getContext: keeping });
    Object.defineProperty(navigator, "gpu", { value: undefined });
  };
  const page = await openPage(t, { path: "/repo/examples/three/index.html", camera: CAMERA, mock });
  const [markers, codes] = [TRUTH.markers, TRUTH.barcodes].map((all) =>
    all.map(({ corners }) => centreOf(corners)),
  );
  await page.waitForFunction(
    ({ markers = [], codes = [] }) => {
      const [canvas, copy] = [
        document.querySelector("canvas"),
        new OffscreenCanvas(640, 480).getContext("2d"),
      ];
      if (canvas?.width !== 640 || !copy) return false;
      copy.drawImage(canvas, 0, 0);
      const isDrawn = (/** @type {number[]} */ [x = 0, y = 0]) =>
        copy.getImageData(x, y, 1, 1).data[3] === 255;
      return markers.every(isDrawn) && !codes.some(isDrawn);
    },
    { markers, codes },
    { polling: 200 },
  );
});

test("a sheet, once drawn, is found at the distance that its size implies, singly and as a board in video", async (t) => {
  const page = await openPage(t, { camera: CAMERA });
  const { caption, result } = await page.evaluate(async (paper) => {
    const { Lens, markerSheet } = await import("shaderlens");
    const svg = await markerSheet({ family: "aruco_5x5_100", size: 0.04, firstId: 20 }, "webgl2");
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), {
      width: 2 * paper.width,
      height: 2 * paper.height,
    });
    setInterval(() => canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height), 50);

    const caption = svg.match(/(\d+) columns, (\d+) rows, gap ([\d.]+), first id (\d+)/) ?? [];
    const [columns = 0, rows = 0, gap = 0, firstId = 0] = caption.slice(1).map(Number);
    const board = { family: "aruco_5x5", grid: { columns, rows, gap, firstId } };
    // Two pixels to the millimetre at this focal length is half a metre away.
    const intrinsics = { fx: 1000, fy: 1000, cx: paper.width, cy: paper.height };
    const lens = await Lens.create({ backend: "webgl2", markers: { size: 0.04, board, intrinsics } });
    await lens.start(
      Object.assign(document.createElement("video"), { muted: true, srcObject: canvas.captureStream() }),
    );
    /** @type {import("shaderlens").Result} */
    const result = await new Promise((resolve) =>
      lens.addEventListener("frame", ({ detail }) => detail.markers[0]?.rawPose && resolve(detail)),
    );
    return { caption: { columns, rows }, result };
  }, A4_MM);

  const ids = Array.from({ length: caption.columns * caption.rows }, (_, index) => 20 + index);
  assert.deepEqual(result.markers.map(({ id }) => id).sort(), ids);
  for (const pose of [result.board, ...result.markers.map(({ pose }) => pose)]) {
    assert.ok(pose && Math.abs(pose.translation[2] - 0.5) < 0.004, JSON.stringify(pose));
  }
  assert.ok(result.board && result.board.errorPx < 0.3);
});

test("the Markers tab lists each marker with its distance, and draws on it in the colour of its id", async (t) => {
  const page = await openTab(t);
  await page.setViewportSize({ width: 1100, height: 600 });
  await page.locator("input[type=file]").first().setInputFiles(SCENE);
  const rows = page.locator(".marker-list li");
  await rows.nth(1).waitFor();
  // 5 cm in 88 and 84 pixels at the default focal length of 512, and 24° off the axis.
  assert.deepEqual(await rows.allTextContents(), ["#7AprilTag 36h110.33 m", "#213ArUco original0.33 m"]);

  const drawnInTheirColours = await page.evaluate(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("overlay"));
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.buffer;
    const drawn = new Set(
      [...new Uint32Array(pixels ?? [])].map(
        (rgba) => `rgb(${rgba & 255}, ${(rgba >> 8) & 255}, ${(rgba >> 16) & 255})`,
      ),
    );
    const swatches = [...document.querySelectorAll(".marker-list b")].map(
      (name) => getComputedStyle(name, "::before").backgroundColor,
    );
    return new Set(swatches.filter((colour) => drawn.has(colour))).size;
  });
  assert.equal(drawnInTheirColours, 2);

  await page.getByLabel("Family").selectOption("aruco_original");
  await page.getByLabel("Size, mm").fill("100");
  await page.keyboard.press("Enter");
  await page.getByText("0.66 m").waitFor();
  assert.equal(await rows.count(), 1);
});

test("the Markers tab saves a sheet of the chosen size, prints it on one page, and says when none fits", async (t) => {
  const page = await openTab(t);
  await page.getByRole("radio", { name: "Print markers" }).check();
  await page.getByRole("radio", { name: "A4" }).check();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save SVG" }).click(),
  ]);
  assert.match(
    readFileSync(await saved.path(), "utf8"),
    /width="210mm".*apriltag_36h11\. Enter size 0\.05 /s,
  );

  await page.evaluate(() => Object.assign(window, { print() {} }));
  await page.getByRole("button", { name: "Print", exact: true }).click();
  const printed = page.locator(".printed-sheet");
  await printed.waitFor({ state: "attached" });
  await page.emulateMedia({ media: "print" });
  const { width = 0, y } = (await printed.boundingBox()) ?? {};
  assert.ok(Math.abs((width / 96) * 25.4 - A4_MM.width) < 0.2 && y === 0, `${width} px wide at ${y}`);
  assert.match((await page.pdf({ format: "A4" })).toString("latin1"), /\/Count 1\b/);
  await page.emulateMedia({ media: "screen" });

  await page.getByLabel("Size, mm").fill("400");
  await page.keyboard.press("Enter");
  await page.getByText("does not fit on the paper").waitFor();
});
