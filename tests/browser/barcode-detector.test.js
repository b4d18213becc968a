import assert from "node:assert/strict";
import { test } from "node:test";
import { serveFolders } from "../../scripts/static-server.js";
import { FIXTURES, openPage } from "./harness.js";
import { assertFound, CAMERA, TRUTH } from "./scene.js";

/** https://wicg.github.io/shape-detection-api/#barcodeformat-section, without `unknown`. */
const W3C_FORMATS =
  "aztec code_128 code_39 code_93 codabar data_matrix ean_13 ean_8 itf pdf417 qr_code upc_a upc_e".split(" ");

test("BarcodeDetector", async (t) => {
  const page = await openPage(t, { camera: CAMERA });
  const kit = await page.evaluateHandle(async () => {
    await import("shaderlens/polyfill");
    const url = "/fixtures/lens/scene.png";
    const blob = await (await fetch(url)).blob();
    const bitmap = await createImageBitmap(blob);
    const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.drawImage(bitmap, 0, 0);
    /** @type {(source: unknown) => Promise<string | number>} */
    const outcome = (source) =>
      new BarcodeDetector().detect(/** @type {ImageBitmapSource} */ (source)).then(
        (codes) => codes.length,
        (error) => error.name,
      );
    return { url, blob, bitmap, canvas, context, outcome };
  });

  await t.test("searches a canvas as it was at the call, even the first", async () => {
    const found = await kit.evaluate(({ bitmap, canvas, context, outcome }) => {
      const detecting = outcome(canvas);
      context.clearRect(0, 0, 640, 480);
      return detecting.finally(() => context.drawImage(bitmap, 0, 0));
    });
    assert.equal(found, 2);
  });

  await t.test("searches an image as it was at the call, or says that it was replaced", async () => {
    const found = await kit.evaluate(async ({ url, outcome }) => {
      const image = Object.assign(new Image(), { src: url });
      await image.decode();
      const loaded = outcome(image);
      image.src = "/fixtures/lens/blank.png";
      const loading = outcome(image);
      image.src = `${url}?again`;
      return Promise.all([loaded, loading]);
    });
    assert.deepEqual(found, [2, "InvalidStateError"]);
  });

  await t.test("gives each code's value, format, corners and box", async () => {
    const codes = await kit.evaluate(async ({ blob }) =>
      (await new BarcodeDetector().detect(blob)).map(({ rawValue, format, cornerPoints, boundingBox }) => ({
        text: rawValue,
        format,
        corners: cornerPoints.map(({ x, y }) => [x, y]),
        box: boundingBox instanceof DOMRectReadOnly && [boundingBox.left, boundingBox.bottom],
      })),
    );
    assertFound(codes, TRUTH.barcodes);
    assert.deepEqual(codes.map(({ format }) => format).sort(), ["ean_13", "qr_code"]);
    for (const { corners, box } of codes) {
      assert.deepEqual(box, [
        Math.min(...corners.map(([x = 0]) => x)),
        Math.max(...corners.map(([, y = 0]) => y)),
      ]);
    }
  });

  await t.test("takes every kind of source at once, and leaves them usable", async () => {
    const { counts, widths } = await kit.evaluate(async ({ url, blob, bitmap, canvas, context, outcome }) => {
      const offscreen = new OffscreenCanvas(640, 480);
      offscreen.getContext("2d")?.drawImage(bitmap, 0, 0);
      const svgImage = document.createElementNS("http://www.w3.org/2000/svg", "image");
      svgImage.setAttribute("href", url);
      await new Promise((resolve) => svgImage.addEventListener("load", resolve));
      const video = document.createElement("video");
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
      await video.play();
      const frame = new VideoFrame(bitmap, { timestamp: 0 });
      const image = Object.assign(new Image(), { src: url });
      const sources = [
        blob,
        bitmap,
        canvas,
        offscreen,
        context.getImageData(0, 0, 640, 480),
        image,
        svgImage,
        video,
        frame,
      ];
      const counts = await Promise.all(sources.map(outcome));
      const widths = [bitmap.width, frame.displayWidth];
      frame.close();
      for (const track of video.srcObject.getTracks()) track.stop();
      return { counts, widths };
    });
    assert.deepEqual({ counts, widths }, { counts: Array(9).fill(2), widths: [640, 640] });
  });

  await t.test("keeps to each detector's formats in concurrent calls, on one worker", async () => {
    const formats = await kit.evaluate(async ({ bitmap }) => {
      const all = await BarcodeDetector.getSupportedFormats();
      const found = all.map((format) => new BarcodeDetector({ formats: [format] }).detect(bitmap));
      return (await Promise.all(found)).map((codes, index) => [
        all[index],
        ...codes.map(({ format }) => format),
      ]);
    });
    assert.deepEqual(
      W3C_FORMATS.filter((format) => !formats.some(([asked]) => asked === format)),
      [],
    );
    assert.deepEqual(
      formats.filter((found) => found.length > 1),
      [
        ["ean_13", "ean_13"],
        ["qr_code", "qr_code"],
      ],
    );
    assert.equal(page.workers().length, 1);
  });

  await t.test("takes the barcode-detector package's groups of formats", async () => {
    const found = await kit.evaluate(({ bitmap }) =>
      Promise.all(
        [
          "linear_codes",
          "matrix_codes",
          "retail_codes",
          "gs1_codes",
          "industrial_codes",
          "isbn",
          "other_barcode",
        ].map((group) => new BarcodeDetector({ formats: [group] }).detect(bitmap)),
      ),
    );
    assert.deepEqual(
      found.map((codes) => codes.map(({ format }) => format)),
      [["ean_13"], ["qr_code"], ["ean_13"], ["qr_code"], [], ["ean_13"], []],
    );
  });

  await t.test("throws a TypeError for empty, unknown or invalid formats", async () => {
    const names = await page.evaluate(() =>
      [[], ["unknown"], ["qr_code", "qr"], "qr_code", 7].map((formats) => {
        try {
          return new BarcodeDetector({ formats: /** @type {never} */ (formats) });
        } catch (error) {
          return /** @type {Error} */ (error).name;
        }
      }),
    );
    assert.deepEqual(names, Array(5).fill("TypeError"));
  });

  await t.test("rejects what is broken, unready or closed, and finds nothing in what is empty", async () => {
    const outcomes = await kit.evaluate(async ({ blob, outcome }) => {
      const closed = await createImageBitmap(blob);
      closed.close();
      const sources = {
        brokenImage: Object.assign(new Image(), { src: "/blank.html" }),
        emptyImage: new Image(),
        unreadyVideo: document.createElement("video"),
        closed,
        zeroSize: Object.assign(document.createElement("canvas"), { width: 0 }),
        neverDrawn: document.createElement("canvas"),
        notASource: "scene.png",
      };
      return Promise.all(Object.values(sources).map(outcome));
    });
    assert.deepEqual(outcomes, [...Array(4).fill("InvalidStateError"), 0, 0, "TypeError"]);
  });

  await t.test("rejects a bad Blob with a DOMException, and finds nothing in a picture of 0×0", async () => {
    const outcomes = await kit.evaluate(async ({ blob, outcome }) => {
      const errors = [new Blob([]), new Blob(["text"]), blob.slice(0, 30)].map((bad) =>
        new BarcodeDetector().detect(bad).catch((error) => error instanceof DOMException && error.name),
      );
      const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="0" height="0"/>';
      const image = Object.assign(new Image(), { src: `data:image/svg+xml,${svg}` });
      const canvas = Object.assign(document.createElement("canvas"), { width: 0, height: 0 });
      return Promise.all([...errors, ...[image, canvas, new OffscreenCanvas(0, 0)].map(outcome)]);
    });
    assert.deepEqual(outcomes, [...Array(3).fill("InvalidStateError"), 0, 0, 0]);
  });

  await t.test("rejects another origin's image, and a canvas that it has tainted", async (t) => {
    const elsewhere = await serveFolders({ "/": FIXTURES });
    t.after(elsewhere.close);
    const outcomes = await kit.evaluate(async ({ canvas, context, outcome }, port) => {
      const image = Object.assign(new Image(), { src: `http://127.0.0.1:${port}/lens/scene.png` });
      await image.decode();
      context.drawImage(image, 0, 0);
      return Promise.all([image, canvas].map(outcome));
    }, elsewhere.port);
    assert.deepEqual(outcomes, ["SecurityError", "SecurityError"]);
  });
});

test("the polyfill replaces a browser's own detector only if that supports nothing", async (t) => {
  const page = await openPage(t);
  const kept = await page.evaluate(async () => {
    const kept = [];
    for (const answer of [() => ["qr_code"], () => [], () => Promise.reject(new Error("No service."))]) {
      const own = { getSupportedFormats: async () => answer() };
      globalThis.BarcodeDetector = own;
      await import(`/app/lib/polyfill.js?${kept.length}`);
      await BarcodeDetector.getSupportedFormats().catch(() => {});
      kept.push(globalThis.BarcodeDetector === own);
    }
    return kept;
  });
  assert.deepEqual(kept, [true, false, false]);
});

test("a detector that is made before the browser's own has answered follows that answer", async (t) => {
  const page = await openPage(t);
  const counts = await page.evaluate(async () => {
    const picture = await (await fetch("/fixtures/lens/scene.png")).blob();
    const counts = [];
    for (const formats of [["qr_code"], []]) {
      const { promise, resolve } = Promise.withResolvers();
      globalThis.BarcodeDetector = class {
        static getSupportedFormats = () => promise;
        detect = async () => ["own"];
      };
      await import(`/app/lib/polyfill.js?${counts.length}`);
      const detector = new BarcodeDetector();
      resolve(formats);
      await new Promise((resolve) => setTimeout(resolve));
      counts.push((await detector.detect(picture)).length);
    }
    return counts;
  });
  assert.deepEqual(counts, [1, 2]);
});

test("a module that is imported after the polyfill finds the detector at once", async (t) => {
  const page = await openPage(t);
  const kind = await page.evaluate(async () => {
    delete globalThis.BarcodeDetector;
    const module = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    const user = module("export default typeof BarcodeDetector;");
    const app = `import "${location.origin}/app/lib/polyfill.js"; export { default } from "${user}";`;
    return (await import(module(app))).default;
  });
  assert.equal(kind, "function");
});
