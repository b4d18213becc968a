/**
 * Scans a panning fake camera for a long time, then creates and closes many lenses. Fails if memory
 * grows, or if a frame, track or worker is left behind. Linux only, for the processes' memory.
 *
 *     npm run soak -- [--minutes 30] [--cycles 200] [--backend webgl2] [--height 720] [--fps 30]
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { output } from "../../scripts/tools.js";
import { FIXTURES, launchChromium, serveSite } from "../browser/site.js";

const SAMPLES = 10;
/** Caches and pools fill at first, so growth counts from this sample on. */
const WARM_SAMPLE = 3;
/** Allocators wander by a few percent. A leak of one result a frame would be far more. */
const GROWTH = { factor: 1.15, slackMb: 1 };

const { values: options } = parseArgs({
  options: {
    minutes: { type: "string", default: "30" },
    cycles: { type: "string", default: "200" },
    backend: { type: "string", default: "webgl2" },
    height: { type: "string", default: "720" },
    fps: { type: "string", default: "30" },
  },
});

const site = await serveSite();
const video = join(FIXTURES, "pan.y4m");
output(["python3", "tests/soak/pan.py", video, "--height", options.height, "--fps", options.fps]);
const browser = await launchChromium(video);
const page = await browser.newPage();
/** @type {string[]} */
const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
// Chromium warns here of every VideoFrame that is collected without having been closed.
page.on("console", (message) => /error|warning/.test(message.type()) && complaints.push(message.text()));
await page.goto(`${site.origin}/blank.html`);
const [browserSession, pageSession] = [
  await browser.newBrowserCDPSession(),
  await page.context().newCDPSession(page),
];

const kit = await page.evaluateHandle(async (backend) => {
  const { Lens, Overlay, highlightsOf } = await import("shaderlens");
  const video = document.body.appendChild(document.createElement("video"));
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.style.cssText = "position: absolute; inset: 0; width: 320px; height: 180px";
  video.style.cssText = canvas.style.cssText;
  const overlay = new Overlay(canvas, video);
  const counts = { frames: 0, entered: 0 };
  /** @type {MediaStreamTrack[]} */
  const tracks = [];
  async function start() {
    const lens = await Lens.create({
      barcodes: true,
      markers: true,
      backend: /** @type {"auto"} */ (backend),
    });
    lens.addEventListener("frame", () => counts.frames++);
    lens.addEventListener("enter", () => counts.entered++);
    lens.addEventListener("move", ({ detail }) => overlay.draw(highlightsOf(detail)));
    lens.addEventListener("error", ({ detail }) => console.error(detail));
    await lens.start(video);
    tracks.push(.../** @type {MediaStream} */ (video.srcObject).getTracks());
    await new Promise((resolve) => lens.addEventListener("frame", resolve, { once: true }));
    return lens;
  }
  return { start, counts, tracks };
}, options.backend);

/** @param {number} bytes */
const megabytes = (bytes) => Math.round(bytes / 1e5) / 10;

/** The page's heap, and the browser's processes: a leaked texture or frame shows only there. */
async function browserMemory() {
  await pageSession.send("HeapProfiler.collectGarbage");
  const { usedSize } = await pageSession.send("Runtime.getHeapUsage");
  const { processInfo } = await browserSession.send("SystemInfo.getProcessInfo");
  const maps = processInfo.map(({ id }) => readFileSync(`/proc/${id}/smaps_rollup`, "utf8")).join("");
  // Mapped files are left out: their share depends on what else runs on the machine.
  const kilobytes = [...maps.matchAll(/^Pss_(?:Anon|Shmem):\s+(\d+)/gm)];
  const processes = kilobytes.reduce((sum, match) => sum + 1024 * Number(match[1]), 0);
  return { heapMb: megabytes(usedSize), processesMb: megabytes(processes) };
}

/** @param {() => Promise<Record<string, number>>} step does a share of the work, and measures */
async function assertFlat(step) {
  const samples = [];
  for (let index = 0; index < SAMPLES; index++) {
    samples.push({ ...(await step()), ...(await kit.evaluate(({ counts }) => counts)) });
    console.log(JSON.stringify(samples.at(-1)));
  }
  const [warm = {}, last = {}] = /** @type {Record<string, number>[]} */ ([
    samples[WARM_SAMPLE],
    samples.at(-1),
  ]);
  for (const [name, size] of Object.entries(warm).filter(([name]) => name.endsWith("Mb"))) {
    assert.ok(
      Number(last[name]) <= size * GROWTH.factor + GROWTH.slackMb,
      `${name} grew from ${size} to ${last[name]}`,
    );
  }
}

try {
  console.log(`Scanning for ${options.minutes} minutes`);
  const lens = await kit.evaluateHandle(({ start }) => start());
  await assertFlat(async () => {
    await sleep((Number(options.minutes) * 60_000) / SAMPLES);
    const { wasmBytes, gpuBytes } = await lens.evaluate((lens) => lens.selfTest());
    return { wasmMb: megabytes(wasmBytes), gpuMb: megabytes(gpuBytes), ...(await browserMemory()) };
  });
  await lens.evaluate((lens) => lens.close());

  console.log(`Creating, starting and closing ${options.cycles} lenses`);
  await assertFlat(async () => {
    await kit.evaluate(async ({ start }, cycles) => {
      for (let cycle = 0; cycle < cycles; cycle++) (await start()).close();
    }, Number(options.cycles) / SAMPLES);
    await Promise.all(page.workers().map((worker) => worker.waitForEvent("close")));
    return browserMemory();
  });
  assert.equal(
    await kit.evaluate(({ tracks }) => tracks.filter((track) => track.readyState === "live").length),
    0,
  );
  assert.deepEqual(complaints, []);
  console.log("Memory is flat, and no frame, track or worker is left.");
} finally {
  await browser.close();
  site.close();
}
