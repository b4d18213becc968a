/** Opens `check.html?expect=${backend}` in Firefox and WebKitGTK, from Debian's `firefox-esr`, `webkit2gtk-driver` and `xvfb`. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { output } from "../../scripts/tools.js";
import "../browser/scene.js";
import { serveSite } from "../browser/site.js";
import { emptyFolder } from "../package/consumer.js";

const TIMEOUT_MS = 120_000;
const FIREFOX_SETTINGS = {
  "devtools.console.stdout.content": true,
  "media.autoplay.default": 0,
  "webgl.force-enabled": true,
  // Keeps a new profile from calling home; the test server has a numeric address.
  "network.dns.disabled": true,
};

/** @param {string} home */
function firefox(home) {
  const lines = Object.entries(FIREFOX_SETTINGS).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(home, "user.js"), lines.join("\n"));
  return ["firefox-esr", "--no-remote", "--profile", home];
}

function webKit() {
  const files = output(["dpkg", "--listfiles", "libwebkit2gtk-4.1-0"]).split("\n");
  const program = `${files.find((file) => file.endsWith("/MiniBrowser"))}`;
  return [program, "--enable-write-console-messages-to-stdout=true", "--autoplay-policy=allow"];
}

/** @type {{ name: string, backend: string, command(home: string): string[] }[]} */
const BROWSERS = [
  { name: "Firefox", backend: "webgl2", command: firefox },
  // Safari has this feature from version 17; GTK's build leaves it off.
  {
    name: "WebKitGTK with WebGL in workers",
    backend: "webgl2",
    command: () => [...webKit(), "--features=+AllowWebGLInWorkers"],
  },
  { name: "WebKitGTK as it comes", backend: "cpu", command: webKit },
];

for (const { name, backend, command } of BROWSERS) {
  test(name, async (t) => {
    const site = await serveSite();
    t.after(() => site.close());
    const home = emptyFolder(t);
    const url = `${site.origin}/repo/tests/other-browsers/check.html?expect=${backend}`;
    const env = { ...process.env, HOME: home };
    // Firefox writes its console to one stream, and WebKit to the other.
    const browser = spawn("sh", ["-c", 'xvfb-run -a "$@" 2>&1', "sh", ...command(home), url], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [failures, closed] = [/** @type {string[]} */ ([]), once(browser, "close")];
    const quit = () => process.kill(-Number(browser.pid));
    const timeout = setTimeout(quit, TIMEOUT_MS);
    let isDone = false;
    for await (const line of createInterface(browser.stdout)) {
      const report = /\b(PASS|FAIL|NOTE|DONE)\b.*/.exec(line);
      if (report) t.diagnostic(report[0]);
      if (report?.[1] === "FAIL") failures.push(report[0]);
      if (report?.[1] !== "DONE") continue;
      isDone = true;
      quit();
    }
    await closed;
    clearTimeout(timeout);
    assert.deepEqual({ isDone, failures }, { isDone: true, failures: [] });
  });
}
