/** A developer's project outside the checkout, with shaderlens installed in it. */
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serveFolders } from "../../scripts/static-server.js";
import { ROOT, run } from "../../scripts/tools.js";
import { FIXTURES, openPage } from "../browser/harness.js";
import { CAMERA, QR_TEXT } from "../browser/scene.js";

export const PICTURE = join(FIXTURES, "lens/scene.png");
const STRICT_CSP =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'";

/** @param {import("node:test").TestContext} t */
export function emptyFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "shaderlens-consumer-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/**
 * Puts the app in `folder`, and installs the package from `source`.
 * @param {string} folder
 * @param {string} source anything that `npm install` takes
 */
export async function createApp(folder, source) {
  cpSync(join(ROOT, "tests/package/app"), folder, { recursive: true });
  cpSync(PICTURE, join(folder, "scene.png"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await run(["npm", "install", "--no-audit", "--loglevel=error", source], { cwd: folder });
}

/**
 * Asserts that the app at `url` reads the code by every route, and asks no other origin for anything.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 */
export async function assertAppScans(t, url) {
  const page = await openPage(t, { camera: CAMERA });
  /** @type {string[]} */
  const foreign = [];
  page.on(
    "request",
    (request) => request.url().startsWith(new URL(url).origin) || foreign.push(request.url()),
  );
  await page.goto(url);
  const shown = JSON.parse((await page.locator("output").textContent({ timeout: 90_000 })) ?? "");
  assert.deepEqual(shown, {
    fromCamera: QR_TEXT,
    fromLens: QR_TEXT,
    fromDetector: QR_TEXT,
    filteredWidth: 640,
    synthBackend: "webgl2",
  });
  assert.deepEqual(foreign, []);
}

/**
 * The same for a folder of static files, served from a sub-path under a strict CSP.
 * @param {import("node:test").TestContext} t
 * @param {string} folder
 */
export async function assertSiteScans(t, folder) {
  const server = await serveFolders(
    { "/shop/": folder },
    { headers: { "Content-Security-Policy": STRICT_CSP } },
  );
  t.after(server.close);
  await assertAppScans(t, `http://127.0.0.1:${server.port}/shop/`);
}

/**
 * Points the app's imports at the installed files, which is all that it takes without a bundler.
 * @param {string} folder
 */
export function importByPath(folder) {
  const main = join(folder, "main.js");
  const toPath = (/** @type {string} */ _, name = "/index") =>
    `"./node_modules/shaderlens/dist/lib${name}.js"`;
  writeFileSync(main, readFileSync(main, "utf8").replace(/"shaderlens(\/[\w-]+)?"/g, toPath));
}
