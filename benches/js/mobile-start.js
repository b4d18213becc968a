/** `node benches/js/mobile-start.js RUNS FILE`: from import to the first barcode over 4G, with nothing cached. */
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { withSearchers } from "./page.js";

const NETWORK = { bitsPerSecond: 9e6, roundTripMs: 60 };
const [count, file] = process.argv.slice(2);

/** Runs in the page. */
async function timeStart({ SEARCHERS, loadPixels }, { who, url }) {
  const pixels = await loadPixels(url);
  const start = performance.now();
  const found = await (await SEARCHERS.barcodes[who]())(pixels);
  if (found.length === 0) throw new Error(`${who} read nothing.`);
  return performance.now() - start;
}

/** By path, so that compressing is not timed after the first run. */
const gzippedBytes = new Map();

/** Files share one line, and each is handed over whole when its last gzipped byte would have arrived. */
function start(who) {
  return withSearchers([file], async (searchers, [url], page) => {
    const traffic = { bytes: 0, requests: 0 };
    let lineFreeAtMs = 0;
    await page.context().route(/\.(js|wasm)$/, async (route) => {
      const [answeredAtMs, response] = [performance.now() + NETWORK.roundTripMs, await route.fetch()];
      const path = new URL(route.request().url()).pathname;
      const bytes = gzippedBytes.get(path) ?? gzipSync(await response.body()).length;
      gzippedBytes.set(path, bytes);
      Object.assign(traffic, { bytes: traffic.bytes + bytes, requests: traffic.requests + 1 });
      lineFreeAtMs = Math.max(lineFreeAtMs, answeredAtMs) + (8000 * bytes) / NETWORK.bitsPerSecond;
      await sleep(lineFreeAtMs - performance.now());
      await route.fulfill({ response });
    });
    return { who, ms: await searchers.evaluate(timeStart, { who, url }), ...traffic };
  });
}

for (const who of ["shaderlens", "zxing-wasm"]) {
  const runs = [];
  while (runs.length < Number(count)) runs.push(await start(who));
  console.log(JSON.stringify(runs.sort((a, b) => a.ms - b.ms)[runs.length >> 1]));
}
