/** `node benches/js/parse.js`: the payloads of `shaderlens bench`, in Node and in Chromium. */
import { readFileSync } from "node:fs";
import { parse as parseLicence } from "aamva-parser";
import gs1 from "gs1-barcode-parser-mod";
import { parse } from "../../dist/lib/parse.js";
import { withSearchers } from "./page.js";
import { timeParsers } from "./parsers.js";

const PAYLOADS = "src/bin/shaderlens/bench/payloads.json";

/** Runs in the page. */
async function timeInPage({ loadScript }, payloads) {
  await loadScript("/peers/gs1-barcode-parser-mod/src/BarcodeParser.js");
  return (await import("/repo/benches/js/parsers.js")).timeParsers(payloads, {
    parse: (await import("shaderlens/parse")).parse,
    parseGs1: parseBarcode,
    parseLicence: (await import("/peers/aamva-parser/dist/index.mjs")).parse,
  });
}

const payloads = JSON.parse(readFileSync(PAYLOADS, "utf8"));
const records = {
  Node: await timeParsers(payloads, { parse, parseGs1: gs1.parseBarcode, parseLicence }),
  browser: await withSearchers([PAYLOADS], (searchers) => searchers.evaluate(timeInPage, payloads)),
};
for (const [via, own] of Object.entries(records)) {
  for (const record of own) console.log(JSON.stringify({ ...record, via }));
}
