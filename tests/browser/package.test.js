import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as vite from "vite";
import webpack from "webpack";
import { serveFolders } from "../../scripts/static-server.js";
import { filesUnder, output, ROOT, run } from "../../scripts/tools.js";
import {
  assertAppScans,
  assertSiteScans,
  createApp,
  emptyFolder,
  importByPath,
  PICTURE,
} from "../package/consumer.js";
import { openPage } from "./harness.js";
import { AIMED_CAMERA, CAMERA, QR_TEXT } from "./scene.js";

test("installed from npm's tarball, the package", async (t) => {
  const app = emptyFolder(t);
  const tarball = output(["npm", "pack", "--ignore-scripts", "--silent", "--pack-destination", app]);
  await createApp(app, `./${tarball}`);

  await t.test("can be imported in Node, by every entry point", async () => {
    const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const imports = Object.keys(exports).map((path) => `import "${path.replace(".", "shaderlens")}";`);
    await run(["node", "--input-type=module", "--eval", imports.join("")], { cwd: app });
  });

  await t.test("has types that pass a strict check of their own", async () => {
    const strict = ["--strict", "--checkJs", "--noEmit", "--module", "nodenext", "--target", "es2022"];
    await run(["tsc", ...strict, "main.js"], { cwd: app });
  });

  await t.test("scans in Vite's development server", async (t) => {
    const server = await vite.createServer({
      root: app,
      logLevel: "warn",
      server: { host: "127.0.0.1", port: 0 },
    });
    t.after(() => server.close());
    await assertAppScans(t, `${(await server.listen()).resolvedUrls?.local[0]}`);
  });

  await t.test("scans when built by Vite", async (t) => {
    await vite.build({ root: app, base: "./", logLevel: "warn", build: { outDir: "vite" } });
    const bundle = filesUnder(join(app, "vite"));
    const forNode = (file) =>
      /node/.test(file) || readFileSync(join(app, "vite", file), "latin1").includes("getBuiltinModule");
    assert.deepEqual(bundle.filter(forNode), []);
    cpSync(PICTURE, join(app, "vite/scene.png"));
    await assertSiteScans(t, join(app, "vite"));
  });

  await t.test("scans when built by webpack", async (t) => {
    const path = join(app, "webpack");
    await new Promise((resolve, reject) =>
      webpack({ mode: "production", context: app, entry: "./main.js", output: { path } }, (error, stats) =>
        error || stats?.hasErrors() ? reject(error ?? new Error(stats?.toString())) : resolve(stats),
      ),
    );
    for (const file of ["index.html", "scene.png"]) cpSync(join(app, file), join(path, file));
    await assertSiteScans(t, path);
  });

  for (const name of ["react", "react-dom", "scheduler", "@yudiel", "webrtc-adapter", "sdp"])
    cpSync(join(ROOT, "node_modules", name), join(app, "node_modules", name), { recursive: true });

  /** Builds a folder of the checkout with Vite, as a part of the app, and opens it. */
  async function openBuilt(t, folder, camera, config = {}) {
    const root = join(app, folder);
    cpSync(join(ROOT, folder), root, { recursive: true });
    await vite.build({ root, logLevel: "error", build: { minify: false }, ...config });
    const server = await serveFolders({ "/": join(root, "dist") });
    t.after(server.close);
    return openPage(t, { path: `http://127.0.0.1:${server.port}/`, camera });
  }

  await t.test("runs the React example", async (t) => {
    const page = await openBuilt(t, "examples/react", AIMED_CAMERA);
    const stream = () => page.locator("video").evaluate((video) => video.srcObject.id);
    await page.getByLabel(QR_TEXT).fill("3", { timeout: 60_000 });
    const before = await stream();
    await page.getByRole("button", { name: "Book" }).click();
    assert.equal(await page.getByRole("listitem").textContent(), `3 × ${QR_TEXT}`);
    await page.getByLabel(QR_TEXT).waitFor();
    assert.equal(await stream(), before);
  });

  await t.test("stands in for barcode-detector under @yudiel/react-qr-scanner", async (t) => {
    const resolve = { alias: { "barcode-detector": "shaderlens/barcode-detector" } };
    const page = await openBuilt(t, "tests/package/aliased", CAMERA, { resolve });
    assert.equal(await page.locator("output").textContent({ timeout: 60_000 }), "ean_13 4006381333931");
  });

  await t.test("scans from one script tag that names another origin", async (t) => {
    const headers = { "Access-Control-Allow-Origin": "*" };
    const cdn = await serveFolders({ "/": join(app, "node_modules/shaderlens") }, { headers });
    t.after(cdn.close);
    const page = await openPage(t, { camera: CAMERA });
    await page.setContent(`<script type="module" src="http://127.0.0.1:${cdn.port}/dist/lib/element.js"></script>
      <shader-lens barcodes="qr_code"></shader-lens>`);
    const outcome = await page.locator("shader-lens").evaluate(
      (element) =>
        new Promise((resolve) => {
          element.addEventListener("scan", ({ detail }) => resolve(detail.text));
          element.addEventListener("error", ({ detail }) => resolve(detail.message));
        }),
    );
    assert.equal(outcome, QR_TEXT);
  });

  await t.test("scans with no bundler", async (t) => {
    importByPath(app);
    await assertSiteScans(t, app);
  });
});
