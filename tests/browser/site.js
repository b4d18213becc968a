/** The server and the Chromium that tests, benchmarks and the soak run against. */
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { serveFolders } from "../../scripts/static-server.js";
import { DIST, findChromium, ROOT } from "../../scripts/tools.js";
import { FIXTURES } from "./fixtures.js";

export { FIXTURES };

const SITE = join(ROOT, "target/site");

/** Without a graphics card these give WebGL2 on Mesa and WebGPU on SwiftShader. */
const GPU_FLAGS = [
  "--enable-unsafe-webgpu",
  "--ignore-gpu-blocklist",
  "--enable-gpu",
  "--use-gl=angle",
  "--use-angle=gl-egl",
];
const MEDIA_FLAGS = [
  "--use-fake-device-for-media-stream",
  "--use-fake-ui-for-media-stream",
  "--autoplay-policy=no-user-gesture-required",
];

/** @param {string} [camera] the video that the fake camera loops */
export function launchChromium(camera) {
  const video = camera ? [`--use-file-for-fake-video-capture=${camera}`] : [];
  return chromium.launch({ executablePath: findChromium(), args: [...GPU_FLAGS, ...MEDIA_FLAGS, ...video] });
}

/** An empty page whose import map has the package's entry points. */
function blankPage() {
  const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const entries = Object.entries(exports).map(([name, file]) => [
    name.replace(".", "shaderlens"),
    file.replace("./dist/", "/app/"),
  ]);
  const importMap = JSON.stringify({ imports: Object.fromEntries(entries) });
  return `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${importMap}</script><body>`;
}

/**
 * Serves `/blank.html`, `/fixtures/`, the checkout at `/repo/`, and `dist/` at `/app/`: a sub-path,
 * as on GitHub Pages.
 * @param {Record<string, string>} [mounts] more folders, by URL prefix
 */
export async function serveSite(mounts = {}) {
  mkdirSync(SITE, { recursive: true });
  // Another test file may be serving it, and must never find it half written.
  const draft = join(SITE, `blank-${process.pid}`);
  writeFileSync(draft, blankPage());
  renameSync(draft, join(SITE, "blank.html"));
  const folders = { ...mounts, "/app/": DIST, "/repo/": ROOT, "/fixtures/": FIXTURES, "/": SITE };
  const { port, close } = await serveFolders(folders);
  return { origin: `http://127.0.0.1:${port}`, close };
}
