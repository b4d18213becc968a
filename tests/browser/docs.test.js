/** Runs each snippet of the README and `docs/javascript.md`. All of them log what they read. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/tools.js";
import { openPage } from "./harness.js";
import { CAMERA, QR_TEXT } from "./scene.js";

/** What the snippets take for granted. */
const GIVEN = `
  const file = await (await fetch("/fixtures/lens/scene.png")).blob();
  const [video, canvas] = ["video", "canvas"].map((tag) => document.body.appendChild(document.createElement(tag)));
  canvas.style.cssText = "width: 320px; height: 240px";`;

const manual = ["README.md", "docs/javascript.md"]
  .map((file) => readFileSync(join(ROOT, file), "utf8"))
  .join("");
for (const { 1: language, 2: code = "", index } of manual.matchAll(/^```(js|html)\n(.*?)^```/gms)) {
  const heading = [...manual.slice(0, index).matchAll(/^##? (.*)/gm)].at(-1)?.[1];
  test(`the snippet under "${heading}" reads a code`, async (t) => {
    const page = await openPage(t, { camera: CAMERA });
    const read = page.waitForEvent("console", {
      predicate: (line) => line.text().includes(QR_TEXT),
      timeout: 60_000,
    });
    if (language === "html") await page.setContent(code.replace("node_modules/shaderlens/", "/repo/"));
    else await page.addScriptTag({ type: "module", content: GIVEN + code });
    await read;
  });
}
