/** Opens pages of `dist/` in Chromium, with both GPU back ends and a fake camera. Build first. */
import assert from "node:assert/strict";
import { after } from "node:test";
import { launchChromium, serveSite } from "./site.js";

export { FIXTURES, makeFixtures } from "./fixtures.js";
export const BACKENDS = /** @type {const} */ (["webgl2", "webgpu"]);

const site = await serveSite();
/** One browser per camera video, shared by the tests of a file. */
const browsers = /** @type {Map<string | undefined, ReturnType<typeof launchChromium>>} */ (new Map());
/** One window per camera and settings, by its first tab. A window takes several times as long to open as a tab. */
const windows = /** @type {Map<string, ReturnType<typeof openWindow>>} */ (new Map());

after(async () => {
  for (const browser of browsers.values()) await (await browser).close();
  site.close();
});

/** A test that names no video takes a browser that is open already. */
const anyCamera = () => [...browsers.keys()][0];

/**
 * Gives the window's first tab, which stays blank and keeps the window open.
 * @param {string | undefined} camera
 * @param {import("playwright-core").BrowserContextOptions} settings
 */
async function openWindow(camera, settings) {
  const launching = browsers.get(camera) ?? launchChromium(camera);
  browsers.set(camera, launching);
  const browser = await launching;
  const context = await browser.newContext({ baseURL: site.origin, serviceWorkers: "block", ...settings });
  const firstTab = await context.newPage();
  await firstTab.goto("/blank.html");
  return firstTab;
}

/**
 * A page with empty storage, closed after the test, which fails if the page throws.
 *
 * Without a `path` it is blank, and `await import("shaderlens")` works inside `page.evaluate`.
 * @param {import("node:test").TestContext} test
 * @param {object} [options]
 * @param {string} [options.path] a path that `serveSite` offers; the product's page is `/app/`
 * @param {string} [options.camera] a `.y4m` or `.mjpeg` file (JPEGs end to end) that the camera loops
 * @param {import("playwright-core").BrowserContextOptions} [options.context] such as `viewport`
 * @param {() => void} [options.mock] runs in the page before its own scripts
 */
export async function openPage(
  test,
  { path = "/blank.html", camera = anyCamera(), context = {}, mock } = {},
) {
  const key = JSON.stringify([camera, context]);
  const opening = windows.get(key) ?? openWindow(camera, context);
  windows.set(key, opening);
  const firstTab = await opening;
  const page = await firstTab.context().newPage();
  /** @type {Error[]} */
  const uncaught = [];
  page.on("pageerror", (error) => uncaught.push(error));
  page.on("console", (message) => message.type() === "error" && test.diagnostic(message.text()));
  test.after(async () => {
    for (const tab of page.context().pages()) if (tab !== firstTab) await tab.close();
    await page.context().unrouteAll();
    await firstTab.evaluate(() => localStorage.clear());
    assert.deepEqual(uncaught, []);
  });
  if (mock) await page.addInitScript(mock);
  await page.goto(path);
  return page;
}
