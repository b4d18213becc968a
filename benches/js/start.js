/** `node benches/js/start.js WHO JOB FILE`: the time from import to first result, the download and the memory. */
import { gzipSync } from "node:zlib";
import { withSearchers } from "./page.js";

const [who, job, file] = process.argv.slice(2);

/** Runs in the page. */
async function timeStart({ SEARCHERS, loadPixels }, { who, job, url }) {
  const pixels = await loadPixels(url);
  const start = performance.now();
  const search = await SEARCHERS[job][who]();
  await search(pixels);
  const ms = performance.now() - start;
  await search(pixels);
  return { ms, memory: (await search.memory?.()) ?? {} };
}

/** In a browser of its own, so that nothing is cached but what the GPU's driver keeps on disk. */
function start(hasDriverCache) {
  process.env.MESA_SHADER_CACHE_DISABLE = String(!hasDriverCache);
  return withSearchers([file], async (searchers, [url], page) => {
    const urls = new Set();
    page.on("request", (request) => /\.(js|wasm)$/.test(request.url()) && urls.add(request.url()));
    const measured = await searchers.evaluate(timeStart, { who, job, url });
    return { ...measured, gzipBytes: hasDriverCache ? 0 : await gzippedSize(urls) };
  });
}

async function gzippedSize(urls) {
  let bytes = 0;
  for (const url of urls) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  return bytes;
}

const { ms: firstMs, gzipBytes, memory } = await start(false);
// The driver's cache is filled by the other parts, or by an earlier run.
console.log(JSON.stringify({ firstMs, laterMs: (await start(true)).ms, gzipBytes, memory }));
