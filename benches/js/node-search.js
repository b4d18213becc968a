/** `node benches/js/node-search.js WARM_UP_MS FILE...`: as `search.js` for barcodes, in Node and from files' bytes. */
import { readFile } from "node:fs/promises";
import * as zxing from "zxing-wasm/reader";
import { Lens } from "../../dist/lib/index.js";
import { timeSearches } from "./timing.js";

const [warmUpMs, ...files] = process.argv.slice(2);
// Unless it is given its wasm, it downloads it.
const wasmBinary = await readFile(new URL(import.meta.resolve("zxing-wasm/reader/zxing_reader.wasm")));
await zxing.prepareZXingModule({ overrides: { wasmBinary }, fireImmediately: true });
const lens = await Lens.create();
const readers = {
  shaderlens: async (bytes) => (await lens.detect(bytes)).barcodes,
  "zxing-wasm": (bytes) => zxing.readBarcodes(bytes),
};
for (const [who, read] of Object.entries(readers)) {
  const search = async (bytes) => (await read(bytes)).map(({ text }) => ({ text }));
  const records = await timeSearches(who, search, readFile, files, Number(warmUpMs));
  for (const record of records) console.log(JSON.stringify(record));
}
lens.close();
