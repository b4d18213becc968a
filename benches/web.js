/**
 * In Chromium on WebGL2: `Lens.detect` beside zxing-wasm on the same pixels, and the main thread's
 * work while scanning.
 *
 *     node benches/web.js detect FOLDER      pictures with a truth.jsonl, as `python -m scenes` makes them
 *     node benches/web.js main-thread VIDEO  a .y4m for the fake camera
 */
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { launchChromium, serveSite } from "../tests/browser/site.js";

const WARM_UP_PICTURES = 10;
const WARM_UP_MS = 3000;
const SCANNING_MS = 8000;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
/** zxing-wasm gives a UPC-A as the EAN-13 that it also is. */
const comparable = (text) => text.replace(/^0(?=\d{12}$)/, "");

/** Runs in the page. */
async function openReaders() {
  const { Lens } = await import("shaderlens");
  const zxing = await import("/peers/zxing-wasm/dist/es/reader/index.js");
  const locateFile = (file) => `/peers/zxing-wasm/dist/reader/${file}`;
  await zxing.prepareZXingModule({ overrides: { locateFile }, fireImmediately: true });
  const lens = await Lens.create({ backend: "webgl2" });
  return {
    "shaderlens, ImageData": async ({ pixels }) => (await lens.detect(pixels)).barcodes,
    "shaderlens, ImageBitmap": async ({ bitmap }) => (await lens.detect(bitmap)).barcodes,
    "zxing-wasm, ImageData": ({ pixels }) => zxing.readBarcodes(pixels),
  };
}

/** Runs in the page: each reader in turn over all pictures, after a few to warm it up. */
async function timeReaders(readers, { files, warmUps }) {
  const pictures = [];
  for (const file of files) {
    const bitmap = await createImageBitmap(await (await fetch(`/scenes/${file}`)).blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", {
      willReadFrequently: true,
    });
    context.drawImage(bitmap, 0, 0);
    pictures.push({ bitmap, pixels: context.getImageData(0, 0, bitmap.width, bitmap.height) });
  }
  const runs = {};
  for (const [name, read] of Object.entries(readers)) {
    for (const picture of pictures.slice(0, warmUps)) await read(picture);
    runs[name] = [];
    for (const picture of pictures) {
      const start = performance.now();
      const codes = await read(picture);
      runs[name].push({ ms: performance.now() - start, texts: codes.map(({ text }) => text) });
    }
  }
  return runs;
}

function score(runs, scenes) {
  const tally = { printed: 0, read: 0, wrong: 0 };
  for (const [index, { texts }] of runs.entries()) {
    const [printed, read] = [scenes[index].codes.map(({ text }) => comparable(text)), texts.map(comparable)];
    tally.printed += printed.length;
    tally.read += printed.filter((text) => read.includes(text)).length;
    tally.wrong += read.filter((text) => !printed.includes(text)).length;
  }
  return { ...tally, medianMs: Number(median(runs.map(({ ms }) => ms)).toFixed(1)) };
}

async function detect(page, folder) {
  const truth = readFileSync(join(folder, "truth.jsonl"), "utf8");
  const scenes = truth
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const readers = await page.evaluateHandle(openReaders);
  const runs = await readers.evaluate(timeReaders, {
    files: scenes.map(({ file }) => file),
    warmUps: WARM_UP_PICTURES,
  });
  console.table(Object.fromEntries(Object.entries(runs).map(([name, each]) => [name, score(each, scenes)])));
}

/** The product's page: all of its main thread's CPU time, style and paint included, per video frame. */
async function mainThread(page) {
  await page.goto(new URL("/app/?backend=webgl2", page.url()).href);
  await page.getByRole("button", { name: "Start camera" }).click();
  await page.locator(".codes bdi").first().waitFor();
  await page.waitForTimeout(WARM_UP_MS);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const frames = await page.locator("video").evaluate(async (video, durationMs) => {
    let frames = 0;
    for (const end = performance.now() + durationMs; performance.now() < end; frames++) {
      await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    }
    return frames;
  }, SCANNING_MS);
  const { metrics } = await session.send("Performance.getMetrics");
  const perFrame = (name) =>
    Number(((1000 * metrics.find((metric) => metric.name === name).value) / frames).toFixed(2));
  console.table({
    page: { frames, scriptMs: perFrame("ScriptDuration"), allMs: perFrame("TaskDuration") },
  });
}

const [mode, input] = process.argv.slice(2);
const measure = { detect, "main-thread": mainThread }[mode];
if (!measure || !input) throw new Error("Usage: node benches/web.js detect FOLDER | main-thread VIDEO");
const site = await serveSite({ "/scenes/": resolve(input), "/peers/": "benches/node_modules" });
const browser = await launchChromium(measure === mainThread ? resolve(input) : undefined);
try {
  const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
  await page.goto(`${site.origin}/blank.html`);
  await measure(page, input);
} finally {
  await browser.close();
  site.close();
}
