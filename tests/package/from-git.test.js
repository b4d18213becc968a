/** Installs the last commit from a git URL. It compiles everything again, so `npm test` leaves it out. */
import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { output, ROOT, run } from "../../scripts/tools.js";
import { QR_TEXT } from "../browser/scene.js";
import { assertSiteScans, createApp, emptyFolder, importByPath, PICTURE } from "./consumer.js";

const REPOSITORY = pathToFileURL(ROOT).href.replace(/\/$/, "");
const COMMIT = output(["git", "rev-parse", "HEAD"]);

test("npm installs a package that scans", async (t) => {
  const app = emptyFolder(t);
  await createApp(app, `git+${REPOSITORY}#${COMMIT}`);
  importByPath(app);
  await assertSiteScans(t, app);
});

test("cargo installs a program that scans", async (t) => {
  const cwd = emptyFolder(t);
  await run(["cargo", "install", "--locked", "--git", REPOSITORY, "--rev", COMMIT, "--root", cwd], { cwd });
  assert.ok(output([join(cwd, "bin/shaderlens"), "scan", PICTURE], { cwd }).includes(QR_TEXT));
});

test("a crate that depends on it scans", (t) => {
  const cwd = emptyFolder(t);
  const manifest = `
    [package]
    name = "consumer"
    edition = "2024"

    [dependencies]
    image = { version = "0.25", default-features = false, features = ["png"] }
    shaderlens = { git = "${REPOSITORY}", rev = "${COMMIT}", default-features = false, features = ["barcodes"] }`;
  writeFileSync(join(cwd, "Cargo.toml"), manifest);
  mkdirSync(join(cwd, "src"));
  cpSync(join(ROOT, "tests/package/consumer.rs"), join(cwd, "src/main.rs"));
  assert.ok(output(["cargo", "run", "--quiet", "--", PICTURE], { cwd }).includes(QR_TEXT));
});
