/** `node benches/browser/search.js JOB FILE...`: a line of JSON for each searcher's answer to each picture. */
import { urlOf, withSearchers } from "./page.js";

/** Runs in the page. The first picture of each size is searched once before it is timed. */
async function timeSearchers({ SEARCHERS, loadPixels }, { job, pictures }) {
  const records = [];
  for (const [who, open] of Object.entries(SEARCHERS[job])) {
    const search = await open();
    let warmWidth = 0;
    for (const { file, url } of pictures) {
      const pixels = await loadPixels(url);
      if (pixels.width !== warmWidth) await search(pixels);
      warmWidth = pixels.width;
      const start = performance.now();
      const found = await search(pixels);
      records.push({ who, file, ms: performance.now() - start, found });
    }
  }
  return records;
}

const [job, ...files] = process.argv.slice(2);
const pictures = files.map((file) => ({ file, url: urlOf(file) }));
const records = await withSearchers((searchers) => searchers.evaluate(timeSearchers, { job, pictures }));
for (const record of records) console.log(JSON.stringify(record));
