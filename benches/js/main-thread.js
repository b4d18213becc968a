/** `node benches/js/main-thread.js VIDEO SECONDS`: the page's own work per video frame while it scans. */
import { launchChromium, serveSite } from "../../tests/browser/site.js";

const [video, seconds] = process.argv.slice(2);
const scanningMs = 1000 * Number(seconds);

/** Runs in the page. */
async function countFrames(video, durationMs) {
  let frames = 0;
  for (const end = performance.now() + durationMs; performance.now() < end; frames++) {
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  }
  return frames;
}

const site = await serveSite();
const browser = await launchChromium(video);
try {
  const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
  await page.goto(`${site.origin}/app/`);
  await page.getByRole("button", { name: "Start camera" }).click();
  await page.locator(".codes bdi").first().waitFor();
  await page.waitForTimeout(scanningMs / 2);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const frames = await page.locator("video").evaluate(countFrames, scanningMs);
  const { metrics } = await session.send("Performance.getMetrics");
  const perFrameMs = (name) => (1000 * metrics.find((metric) => metric.name === name).value) / frames;
  console.log(JSON.stringify({ scriptMs: perFrameMs("ScriptDuration"), allMs: perFrameMs("TaskDuration") }));
} finally {
  await browser.close();
  site.close();
}
