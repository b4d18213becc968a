import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as vite from "vite";
import webpack from "webpack";
import { output, ROOT, run } from "../../scripts/tools.js";
import {
  assertAppScans,
  assertSiteScans,
  createApp,
  emptyFolder,
  importByPath,
  PICTURE,
} from "../package/consumer.js";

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

  await t.test("scans with no bundler", async (t) => {
    importByPath(app);
    await assertSiteScans(t, app);
  });
});
