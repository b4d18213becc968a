/** A blank page in a new Chromium, with `searchers.js` loaded. */
import { basename, dirname, resolve } from "node:path";
import { launchChromium, serveSite } from "../../tests/browser/site.js";

/** Gives `use` a handle to that module, the addresses of `files`, which share a folder, and the page. */
export async function withSearchers(files, use) {
  const site = await serveSite({
    "/peers/": "benches/node_modules",
    "/pictures/": resolve(dirname(files[0])),
  });
  const urls = files.map((file) => `/pictures/${encodeURIComponent(basename(file))}`);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${site.origin}/blank.html`);
    const searchers = await page.evaluateHandle(() => import("/repo/benches/js/searchers.js"));
    return await use(searchers, urls, page);
  } finally {
    await browser.close();
    site.close();
  }
}
