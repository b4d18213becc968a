/** Poses, their matrices, the three.js example, the sheet, and the page's Markers tab. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { BACKENDS, openPage } from "./harness.js";
import { assertFound, CAMERA, TRUTH } from "./scene.js";

const SCENE = join(dirname(CAMERA), "scene.png");
const A4_MM = { width: 210, height: 297 };

/** @param {readonly (readonly number[])[]} corners */
const centreOf = (corners) =>
  [0, 1].map((axis) => corners.reduce((sum, corner) => sum + (corner[axis] ?? 0), 0) / 4);

/**
 * The size in points of a marker's cell in a printed sheet: the product of the transformations around the first.
 * @param {Buffer} pdf
 */
function cellPoints(pdf) {
  const start = pdf.indexOf("stream\n") + "stream\n".length;
  const scales = [1];
  for (const line of inflateSync(pdf.subarray(start)).toString().split("\n")) {
    const scale = scales.at(-1) ?? 1;
    if (line === "q") scales.push(scale);
    if (line === "Q") scales.pop();
    if (line.endsWith(" cm")) scales[scales.length - 1] = scale * Number.parseFloat(line);
    if (line === "1 1 m") return scale;
  }
  return Number.NaN;
}

/** @param {import("node:test").TestContext} t */
async function openTab(t) {
  const context = { viewport: { width: 390, height: 844 } };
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
  // Only what the video element shows is searched, so the window has the camera's shape.
  const context = { viewport: { width: 640, height: 480 } };
  const page = await openPage(t, { path: "/repo/examples/three/index.html", camera: CAMERA, context, mock });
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
  assert.deepEqual(await rows.allTextContents(), [
    "#7AprilTag 36h11about 0.33 m",
    "#213ArUco originalabout 0.33 m",
  ]);
  await page.getByText("Distances are rough").waitFor();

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

  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByLabel("Family").selectOption("aruco_original");
  await other.getByLabel("Size, mm").fill("100");
  await page.getByText("0.66 m").waitFor();
  assert.equal(await rows.count(), 1);
  assert.equal(await page.getByLabel("Size, mm").inputValue(), "100");
});

test("the Markers tab saves a sheet of the chosen size, prints it on one page, and says when none fits", async (t) => {
  const page = await openTab(t);
  await page.getByRole("radio", { name: "Print" }).check();
  await page.getByRole("radio", { name: "A4" }).check();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save SVG" }).click(),
  ]);
  assert.match(
    readFileSync(await saved.path(), "utf8"),
    /width="210mm".*apriltag_36h11\. The side of the black square is 50 mm/s,
  );

  await page.evaluate(() => Object.assign(window, { print() {} }));
  // Each sheet on each paper, with the first tap after typing.
  const scales = new Set();
  for (const [sheet, sizeMm] of /** @type {const} */ ([
    ["A4", "40"],
    ["Letter", "41"],
  ])) {
    await page.getByRole("radio", { name: sheet }).check();
    await page.getByLabel("Size, mm").fill(sizeMm);
    for (const format of ["A4", "Letter"]) {
      await page.getByRole("button", { name: "Print", exact: true }).click();
      await page.locator(".printed-sheet").waitFor({ state: "attached" });
      const pdf = await page.pdf({ format });
      assert.match(pdf.toString("latin1"), /\/Count 1\b/);
      scales.add((cellPoints(pdf) / ((Number(sizeMm) / 8 / 25.4) * 72)).toFixed(2));
      await page.locator(".printed-sheet").waitFor({ state: "detached" });
    }
  }
  assert.deepEqual([...scales], ["1.00"]);

  await page.getByLabel("Size, mm").fill("400");
  await page.keyboard.press("Enter");
  await page.getByText(/400 mm does not fit on the paper/).waitFor();
});

test("a large family's codes are fetched when it is named, and a marker that fills the picture is drawn on", async (t) => {
  const page = await openTab(t);
  const tables = /** @type {string[]} */ ([]);
  page
    .context()
    .on("request", (request) => void (request.url().endsWith(".bin") && tables.push(request.url())));
  const png = await page.evaluate(async () => {
    const { markerSheet } = await import(new URL("lib/index.js", location.href).href);
    const svg = await markerSheet({ family: "apriltag_standard52h13", size: 0.11, firstId: 48713 }, "webgl2");
    const image = Object.assign(new Image(), {
      src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })),
    });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 420, height: 420 });
    canvas.getContext("2d")?.drawImage(image, 0, -63, 420, 594);
    return canvas.toDataURL().split(",")[1] ?? "";
  });
  await page.getByLabel("Family").selectOption("apriltag_standard52h13");
  const file = { name: "tag.png", mimeType: "image/png", buffer: Buffer.from(png, "base64") };
  await page.locator("input[type=file]").first().setInputFiles(file);
  await page.getByText("#48713").waitFor();
  await page.waitForFunction(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("overlay"));
    return canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  });
  assert.ok(tables.length > 0 && tables.every((url) => url.includes("standard52h13")), `${tables}`);
});

test("the page guides a calibration, uses it for that camera after a reload, and saves it as OpenCV's file", async (t) => {
  const FOCAL_PX = 560;
  // A camera that shows the default sheet from a new side after every four frames that are searched.
  const mock = () => {
    let searched = 0;
    const { dispatchEvent } = EventTarget.prototype;
    EventTarget.prototype.dispatchEvent = function (event) {
      if (event.type === "frame") searched++;
      return dispatchEvent.call(this, event);
    };
    navigator.mediaDevices.getUserMedia = async () => {
      const { markerSheet } = await import(new URL("lib/index.js", location.href).href);
      const svg = await markerSheet({ family: "apriltag_36h11" }, "webgl2");
      const paths = [...svg.matchAll(/translate\((\S+) (\S+)\) scale\((\S+)\)" d="([^"]+)/g)];
      const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      setInterval(() => {
        const view = Math.floor(searched / 4);
        const pose = new DOMMatrix()
          .translate(view & 1 ? 110 : -110, view & 2 ? 70 : -70, 520)
          .rotateAxisAngle(Math.cos(view), Math.sin(view), 0, 35)
          .translate(-105, -136);
        context.fillStyle = "#ddd";
        context.fillRect(0, 0, 640, 480);
        context.beginPath();
        for (const [, left, top, cell, cells] of paths) {
          for (const [, column, row] of cells.matchAll(/M(\d+) (\d+)/g)) {
            [0, 1, 3, 2].forEach((corner, index) => {
              const [x, y] = [+left + cell * (+column + (corner & 1)), +top + cell * (+row + (corner >> 1))];
              const seen = pose.transformPoint({ x, y });
              context[index ? "lineTo" : "moveTo"](
                320 + (560 * seen.x) / seen.z,
                240 + (560 * seen.y) / seen.z,
              );
            });
          }
        }
        context.fillStyle = "#222";
        context.fill();
      }, 60);
      const stream = canvas.captureStream();
      for (const track of stream.getTracks()) track.getSettings = () => ({ deviceId: "drawn" });
      return stream;
    };
  };
  const context = {
    viewport: { width: 390, height: 844 },
    locale: "en-GB",
  };
  const page = await openPage(t, { path: "/app/?backend=webgl2#markers", camera: CAMERA, context, mock });
  const startCamera = () => page.getByRole("button", { name: "Start camera" }).first().click();
  await startCamera();
  await page.getByText("Distances are within").waitFor();
  await page.getByRole("radio", { name: "Calibrate" }).check();
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await page.getByText("This camera is calibrated.").waitFor({ timeout: 90_000 });
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save file" }).click(),
  ]);
  const fx = Number(readFileSync(await saved.path(), "utf8").match(/data: \[ ([^,]+)/)?.[1]);
  assert.ok(Math.abs(fx / FOCAL_PX - 1) < 0.01, `${fx}`);

  await page.reload();
  await startCamera();
  await page.getByText("Distances are from this camera's calibration.").waitFor();
});
