/** A blank page in a new Chromium, with `searchers.js` loaded. */
import { relative } from "node:path";
import { ROOT } from "../../scripts/tools.js";
import { launchChromium, serveSite } from "../../tests/browser/site.js";

/** Where the page finds a file of the checkout. */
export const urlOf = (file) => `/repo/${relative(ROOT, file)}`;

/** Gives `use` a handle to that module, and the page. */
export async function withSearchers(use) {
  const site = await serveSite({ "/peers/": "benches/node_modules" });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${site.origin}/blank.html`);
    return await use(await page.evaluateHandle(() => import("/repo/benches/browser/searchers.js")), page);
  } finally {
    await browser.close();
    site.close();
  }
}
