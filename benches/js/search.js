/** `node benches/js/search.js JOB WARM_UP_MS FILE...`: a line of JSON for each searcher's answer to each picture. */
import { withSearchers } from "./page.js";

/** Runs in the page. */
async function timeSearchers({ SEARCHERS, loadPixels }, { job, urls, warmUpMs }) {
  const { timeSearches } = await import("/repo/benches/js/timing.js");
  const records = [];
  for (const [who, open] of Object.entries(SEARCHERS[job])) {
    records.push(...(await timeSearches(who, await open(), loadPixels, urls, warmUpMs)));
  }
  return records;
}

const [job, warmUpMs, ...files] = process.argv.slice(2);
const records = await withSearchers(files, (searchers, urls) =>
  searchers.evaluate(timeSearchers, { job, urls, warmUpMs: Number(warmUpMs) }),
);
for (const record of records) console.log(JSON.stringify(record));
