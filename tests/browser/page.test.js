/** The product's page, driven as a person would. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BACKENDS, openPage } from "./harness.js";
import { mockPhone } from "./mock-phone.js";
import { clear, exported, listed, mode, press } from "./page-driver.js";
import { CAMERA, QR_TEXT, TRUTH } from "./scene.js";
import { hear, tapSpeaker } from "./sound.js";

/** @typedef {import("playwright-core").Page} Page */

/** Both show all of the scene's codes and markers, and crop some of its margin. */
const PORTRAIT = { width: 500, height: 844 };
const LANDSCAPE = { width: 960, height: 390 };
const EAN = "4006381333931";
const SCENE = join(dirname(CAMERA), "scene.png");
/** The beep, and the notes for the heights of the scene's two markers. */
const PITCHES = { beep: 1800, markers: [659.3, 293.7] };

/**
 * @param {import("node:test").TestContext} t
 * @param {{ backend?: string, mock?: () => void, serviceWorkers?: "allow" | "block", tab?: string }} [options]
 */
function openApp(t, { backend = "webgl2", mock, serviceWorkers = "block", tab = "scan" } = {}) {
  const context = { viewport: PORTRAIT, serviceWorkers };
  return openPage(t, { path: `/app/?backend=${backend}#${tab}`, camera: CAMERA, context, mock });
}

/** Waits until the overlay has a solid stroke on the middle of every side that is on screen. @param {Page} page */
function outlinesSitOnTheScene(page, outlined = [...TRUTH.barcodes, ...TRUTH.markers]) {
  return page.waitForFunction(
    (quads) => {
      const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("overlay"));
      const { width, height } = canvas;
      const cover = Math.max(width / 640, height / 480);
      const middles = quads.flatMap((corners) =>
        corners.map(([x0 = 0, y0 = 0], index) => {
          const [x1 = 0, y1 = 0] = corners[(index + 1) % 4] ?? [];
          return {
            x: width / 2 + ((x0 + x1) / 2 - 320) * cover,
            y: height / 2 + ((y0 + y1) / 2 - 240) * cover,
          };
        }),
      );
      const shown = middles.filter(({ x, y }) => x > 0 && x < width - 1 && y > 0 && y < height - 1);
      const alphaAt = (/** @type {{x: number, y: number}} */ { x, y }) =>
        canvas.getContext("2d")?.getImageData(x, y, 1, 1).data[3] ?? 0;
      const isClearBetween = alphaAt({ x: width / 2, y: height / 2 - 40 * cover }) === 0;
      return (
        width === canvas.clientWidth &&
        shown.length >= 1.5 * quads.length &&
        shown.every((p) => alphaAt(p) > 150) &&
        isClearBetween
      );
    },
    outlined.map(({ corners }) => corners),
    { polling: 100 },
  );
}

for (const backend of BACKENDS) {
  test(`one tap shows, lists and sounds the camera's codes and markers on ${backend}`, async (t) => {
    const page = await openApp(t, { backend, mock: tapSpeaker });
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      /** @type {typeof fillText} @this {CanvasRenderingContext2D} */
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        this.canvas.setAttribute(`data-drew-${text.replace(/\W/g, "")}`, "");
        fillText.call(this, text, ...rest);
      };
    });
    await press(page, "Start camera");
    await hear(page, PITCHES.markers, 60_000);
    assert.deepEqual(await listed(page, 2), [EAN, QR_TEXT]);
    await outlinesSitOnTheScene(page);
    await page.setViewportSize(LANDSCAPE);
    await outlinesSitOnTheScene(page);
    await page.waitForSelector(`#overlay[data-drew-213][data-drew-7][data-drew-${EAN}]`);

    await press(page, "Stop");
    await hear(page, []);
    assert.equal(await page.evaluate(() => document.querySelector("video")?.srcObject), null);

    // A beep is short, and a busy machine can miss it between two looks at the spectrum.
    const beeps = async () => {
      await clear(page);
      const heard = hear(page, [PITCHES.beep], 10_000).then(
        () => true,
        () => false,
      );
      await page.setInputFiles("#file", SCENE);
      await listed(page, 2);
      return heard;
    };
    assert.ok((await beeps()) || (await beeps()) || (await beeps()), "a new code made no beep");
  });
}

test("a refused camera gets a plain message and the picture option", async (t) => {
  const mock = () => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("x", "NotAllowedError"));
  };
  const page = await openApp(t, { mock });
  await press(page, "Start camera");
  await page.getByText(/camera was refused.*picture instead/).waitFor();
  await page.setInputFiles("#file", {
    name: "a.png",
    mimeType: "image/png",
    buffer: Buffer.from("no picture"),
  });
  await page.locator("#toast span").waitFor();
  await page.setInputFiles("#file", SCENE);
  assert.deepEqual(await listed(page, 2), [EAN, QR_TEXT]);

  await t.test("and so does a dropped or pasted picture", async () => {
    for (const how of ["drop", "paste"]) {
      await clear(page);
      await page.evaluate(async (how) => {
        const data = new DataTransfer();
        data.items.add(new File([await (await fetch("/fixtures/lens/scene.png")).blob()], "scene.png"));
        document.dispatchEvent(
          how === "drop"
            ? new DragEvent(how, { dataTransfer: data })
            : new ClipboardEvent(how, { clipboardData: data }),
        );
      }, how);
      assert.deepEqual(await listed(page, 2), [EAN, QR_TEXT]);
    }
  });
});

test("the dock switches between cameras", async (t) => {
  const page = await openApp(t, { backend: "cpu", mock: mockPhone });
  await page.evaluate(() => phone.cameras.push({ deviceId: "front", facing: "user", capabilities: {} }));
  await press(page, "Start camera");
  await page.getByRole("combobox", { name: "Camera" }).selectOption("front");
  await page.locator("video.mirrored").waitFor();
});

test("the Scan tab", async (t) => {
  const page = await openApp(t);

  await t.test("aims at the code that is tapped", async () => {
    await mode(page, "Aim");
    await page.setInputFiles("#file", SCENE);
    await page.locator("#picture").waitFor();
    await page.getByText("Tap a code").waitFor();
    const { width = 0, height = 0 } = (await page.locator("#overlay").boundingBox()) ?? {};
    await page.mouse.click((400 * width) / 640, height / 2 + ((360 - 240) * width) / 640);
    assert.deepEqual(await listed(page, 1), [EAN]);
  });

  await t.test("finds pasted codes, however a spreadsheet wrote them", async () => {
    await mode(page, "Find");
    await page.getByLabel("Wanted codes").fill(`Pens\t"0${EAN}"\r\nnot here\r\n`);
    await page.getByText("1 of 2 found").waitFor();
  });

  await t.test("finds a code that stays in sight again when its line is rewritten", async () => {
    for (const text of ["", `${EAN}\nnot here`]) await page.getByLabel("Wanted codes").fill(text);
    await page.getByText("1 of 2 found").waitFor({ timeout: 5000 });
  });

  await t.test("counts from the camera, takes corrections, and undoes a removal", async () => {
    await mode(page, "Count");
    await press(page, "Add the 2 items in this picture");
    await listed(page, 2);
    await press(page, "Start camera");
    await page.getByText("4 items, 2 codes").waitFor();
    await page.getByLabel(`Count of ${EAN}`).fill("11");
    await page.keyboard.press("Enter");
    await press(page, "Stop");
    await page.getByLabel(`Count of ${EAN}`).fill("0");
    await page.keyboard.press("Enter");
    await press(page, "Undo");
    await page.getByText("13 items, 2 codes").waitFor();
  });

  await t.test("does not take an Enter that is held on Clear for the answer to its question", async () => {
    await page.getByRole("button", { name: "JSON" }).focus();
    await page.keyboard.press("Tab");
    for (let repeat = 0; repeat < 2; repeat++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    assert.ok(await page.getByText("Start the count again from zero?").isVisible());
    assert.ok(await page.getByText("13 items, 2 codes").isVisible());
  });

  await t.test(
    "keeps its mode and lists over a reload, and does not count the same products again",
    async () => {
      await page.reload();
      await press(page, "Start camera");
      await outlinesSitOnTheScene(page, TRUTH.barcodes);
      const { version, entries } = JSON.parse(await exported(page, "JSON"));
      assert.deepEqual([version, entries.map(({ count }) => count).sort()], [1, [11, 2]]);
      await clear(page);
      await press(page, "Start again");
      await page.getByText("2 items, 2 codes").waitFor();
      await press(page, "Stop");
      await mode(page, "Find");
      await page.getByText("1 of 2 found").waitFor();
      await mode(page, "All");
      assert.deepEqual(await listed(page, 1), [EAN]);
    },
  );

  await t.test("is undone and left by keyboard alone", async () => {
    await page.getByRole("button", { name: "Copy" }).focus();
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await listed(page, 0);
    await page.keyboard.press("Enter");
    assert.deepEqual(await listed(page, 1), [EAN]);
    await page.getByRole("radio", { name: "All" }).focus();
    for (const key of ["Shift+Tab", "Shift+Tab", "ArrowRight"]) await page.keyboard.press(key);
    await page.getByRole("tabpanel", { name: "Markers" }).waitFor();
    await page.keyboard.press("Home");
  });

  await t.test("shows what another tab has changed", async () => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    await Promise.all([page, other].map((tab) => mode(tab, "Find")));
    await other.getByLabel("Wanted codes").fill("a\nb\nc");
    await page.getByText("0 of 3 found").waitFor();
    assert.equal(await page.getByLabel("Wanted codes").inputValue(), "a\nb\nc");
    await other.close();
    await mode(page, "All");
  });

  await t.test("shows hostile payloads as text, and exports no formula", async () => {
    const texts = [
      "<img src=x onerror=alert(1)>",
      "javascript:alert(1)",
      " =1+1",
      'a";@b',
      "007",
      "https://bank.com@аpple.com/",
    ];
    await page.evaluate((texts) => {
      const data = texts.map((text) => ({
        format: "qr_code",
        text,
        bytes: text,
        count: 1,
        firstSeen: "",
        lastSeen: "",
      }));
      localStorage.setItem("shaderlens.scans", JSON.stringify({ version: 1, data }));
    }, texts);
    await page.reload();
    assert.deepEqual(await listed(page, texts.length), [...texts].sort());
    // Actions come once the parser has loaded.
    await page.locator(".codes a").first().waitFor();
    assert.deepEqual(await page.locator(".codes a, .codes img").allTextContents(), ["Open xn--pple-43d.com"]);
    const cells = (await exported(page, "CSV")).split("\r\n").map((row) => row.split(',"qr_code"')[0]);
    assert.deepEqual(cells.slice(3, 6), [`"' =1+1"`, '"a"";@b"', `"'007"`]);
  });

  await t.test("leaves a newer version's list untouched, and keeps its own beside it", async () => {
    const newer = JSON.stringify({ version: 99, data: "who knows" });
    await page.evaluate((text) => localStorage.setItem("shaderlens.scans", text), newer);
    await page.reload();
    await page.getByText(/newer version/).waitFor();
    await page.setInputFiles("#file", SCENE);
    await listed(page, 2);
    await page.reload();
    await listed(page, 2);
    assert.equal(await page.evaluate(() => localStorage.getItem("shaderlens.scans")), newer);
  });
});

test("after one visit, even to the synth alone, the page works offline, and its inspector tests the device", async (t) => {
  const page = await openApp(t, { serviceWorkers: "allow", tab: "synth" });
  const isKept = async () => {
    const kept = ["vision-cpu", "vision-webgl2", "synth-webgl2", "parse"].map((name) =>
      caches.match(`lib/wasm/${name}_bg.wasm`),
    );
    return (await Promise.all(kept)).every(Boolean);
  };
  for (let tries = 0; tries < 300 && !(await page.evaluate(isKept)); tries++) await page.waitForTimeout(100);
  await page.context().setOffline(true);
  await page.reload();
  await page.waitForSelector('.keys[aria-busy="false"]');
  await page.getByRole("tab", { name: "Scan" }).click();
  await press(page, "Try the sample");
  assert.equal((await listed(page, 4)).at(-1), "https://example.com/");

  await press(page, "Inspector");
  for (const stage of [/saliency/, /threshold/, /atlas/])
    await page.getByRole("img", { name: stage }).first().waitFor();
  await press(page, "Test this device");
  await page.getByRole("button", { name: "Copy report" }).waitFor({ timeout: 90_000 });
  assert.match(
    await page.getByLabel("Report").inputValue(),
    /webgl2: .*self-test passed.*barcodes: 4 in.*markers: 2 in/s,
  );
});
