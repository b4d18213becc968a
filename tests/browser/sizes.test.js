import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST } from "../../scripts/tools.js";
import { sizes } from "../../scripts/wasm.js";

test("every download is within its budget", () => {
  assert.deepEqual(
    sizes().filter(({ gzippedKb, budgetKb = Infinity }) => gzippedKb > budgetKb),
    [],
  );
});

test("the first barcode takes at most 400 KB", () => {
  const files = ["index.js", "vision/worker.js", "wasm/vision-cpu_bg.wasm"];
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(join(DIST, "lib", file))).length, 0);
  assert.ok(bytes <= 400_000, `${bytes} bytes`);
});
