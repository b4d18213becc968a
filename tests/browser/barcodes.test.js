import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeFixtures, openPage } from "./harness.js";

/**
 * Draws one set of the native tests' pictures, and returns each one's truth beside what `detect` reads.
 * @param {import("node:test").TestContext} t
 * @param {string} script
 * @param {string} set
 */
async function detectSet(t, script, set) {
  const { folder } = makeFixtures(`barcodes-${set}`, `tests/barcodes/${script}.py`, set);
  const lines = readFileSync(join(folder, "truth.jsonl"), "utf8").trim().split("\n");
  const truths = lines.map((line) => JSON.parse(line));
  const page = await openPage(t);
  const reads = await page.evaluate(
    async (urls) => {
      const { Lens } = await import("shaderlens");
      const lens = await Lens.create({ barcodes: true, backend: "webgl2" });
      const reads = [];
      for (const url of urls) reads.push((await lens.detect(await (await fetch(url)).blob())).barcodes);
      return reads;
    },
    truths.map(({ file }) => `/fixtures/barcodes-${set}/${file}`),
  );
  return truths.map((truth, index) => ({ truth, barcodes: reads[index] ?? [] }));
}

test("character sets are decoded by the browser's tables, and the bytes stay exact", async (t) => {
  for (const { truth, barcodes } of await detectSet(t, "payloads", "charsets")) {
    const found = barcodes.map(({ format, text, bytes }) => ({ format, text, bytes: [...bytes] }));
    assert.deepEqual(found, [truth.expected]);
  }
});

for (const set of ["orientations", "encodings"]) {
  test(`ordinary files are read, with corners as displayed: ${set}`, async (t) => {
    for (const { truth, barcodes } of await detectSet(t, "files", set)) {
      assert.equal(barcodes.length, truth.codes.length, truth.file);
      for (const { text, corners } of truth.codes) {
        const [x, y] = barcodes.find((barcode) => barcode.text === text)?.corners[0] ?? [NaN, NaN];
        assert.ok(
          Math.hypot(x - corners[0][0], y - corners[0][1]) < 4,
          `${truth.file}: ${text} at ${x}, ${y}`,
        );
      }
    }
  });
}
