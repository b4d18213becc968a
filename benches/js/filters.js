/** `node benches/js/filters.js FILE SIDE,SIDE [JOB...]`: the named jobs of `filter-peers.js`, or all of them. */
import { withSearchers } from "./page.js";

const [file, sides, ...chosen] = process.argv.slice(2);
await withSearchers([file], async (_, [url], page) => {
  const peers = await page.evaluateHandle(() => import("/repo/benches/js/filter-peers.js"));
  const jobs = chosen.length > 0 ? chosen : await peers.evaluate(({ JOBS }) => Object.keys(JOBS));
  for (const side of sides.split(",").map(Number)) {
    for (const job of jobs) {
      const rows = await peers.evaluate(({ measure }, args) => measure(...args), [job, url, side, side]);
      for (const row of rows) console.log(JSON.stringify({ ...row, input: `${side}x${side}` }));
    }
  }
});
