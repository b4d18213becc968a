/** A day's work on a phone: numbers that are right, work that is kept, and jobs that can be finished. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeFixtures, openPage } from "./harness.js";
import { clear, exported, listed, mockHand, mode, press, saved, sees, tab } from "./page-driver.js";

const { folder } = makeFixtures("page", "tests/browser/fixtures/page.py");
const [PENS, TEA] = ["4006381333931", "2001234567893"];
/** Where the camera stands to show the first product alone, the first two, and the last two. */
const AT = { first: 0, start: 245, end: 745 };

function openApp(t, path = "/app/?backend=cpu") {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = { viewport: { width: 390, height: 844 }, permissions };
  return openPage(t, { path, context, mock: mockHand });
}

const panTo = (page, x) => page.evaluate((x) => hand.panTo(x), x);
const choose = (page, name) => page.setInputFiles("#file", join(folder, name));
const stored = (page, key) => page.evaluate((key) => JSON.parse(localStorage[`shaderlens.${key}`]).data, key);

async function startAt(page, x) {
  await page.evaluate((x) => Object.assign(hand, { x }), x);
  await press(page, "Start camera");
}

test("scanning", async (t) => {
  const page = await openApp(t);
  const countOf = (text) => page.getByLabel(`Count of ${text}`);

  await t.test("Count takes only what is on screen, and a count being typed stands", async () => {
    await page.evaluate(() => {
      navigator.storage.persist = async () => Object.assign(window, { isPersisted: true });
    });
    await mode(page, "Count");
    await startAt(page, AT.first);
    await countOf(PENS).click();
    await page.keyboard.type("6");
    await panTo(page, AT.end);
    await page.keyboard.press("Enter");
    await sees(page, "8 items, 2 codes");
    assert.equal(await page.evaluate(() => window.isPersisted), true);
  });

  await t.test("a count is kept from its first keystroke", async () => {
    await page.keyboard.type("2");
    await page.reload();
    await sees(page, "4 items, 2 codes");
  });

  await t.test(
    "products that may be counted already are unsure, until the codes or the user settle it",
    async () => {
      await startAt(page, AT.start);
      await sees(page, "2 unsure. Is this the same shelf?");
      await panTo(page, AT.end);
      await page.locator(".question").waitFor({ state: "hidden" });
      await sees(page, "4 items, 2 codes");

      await press(page, "Stop");
      await startAt(page, AT.start);
      await sees(page, "2 unsure");
      await page.reload();
      // A row's plus takes the button's place, and must not get the second tap.
      const { x, y, width, height } = await page.getByRole("button", { name: "Another shelf" }).boundingBox();
      await page.mouse.dblclick(x + width - 5, y + height / 2, { delay: 100 });
      await sees(page, "6 items, 2 codes");
    },
  );

  await t.test("a picture changes the count only when asked, and that can be undone", async () => {
    await choose(page, "meanings.png");
    await press(page, "Add the 4 items in this picture");
    await sees(page, "10 items, 6 codes");
    await press(page, "Undo");
    await sees(page, "6 items, 2 codes");
  });

  await t.test("a code's fields are shown plainly, each with Copy, beside its action", async () => {
    await mode(page, "All");
    await press(page, "Wi-Fi: Home");
    await press(page, "Copy Password");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "a;b\\c");
    assert.equal(await page.getByRole("link", { name: "Call" }).getAttribute("href"), "tel:+15550100");
    assert.match(
      `${await saved(page, "Save contact")}`,
      /^BEGIN:VCARD\r\n.*N:Doe;Jo\r\n.*TEL:\+15550100\r\n/s,
    );
    await press(page, `(01)0${PENS}(17)280200`);
    await sees(page, "2028-02-29");
  });

  await t.test("a double tap removes one row, and Undo brings back all that went", async () => {
    await page.getByRole("button", { name: "Remove", exact: true }).first().dblclick();
    assert.equal((await stored(page, "scans")).length, 3);
    await page.getByRole("button", { name: "Remove", exact: true }).first().press("Enter");
    await press(page, "Undo");
    await listed(page, 4);
  });

  await t.test("an SVG is a picture", async () => {
    await clear(page);
    await choose(page, "drawn.svg");
    assert.deepEqual(await listed(page, 1), ["drawn"]);
    await clear(page);
  });

  await t.test(
    "Aim drops the crowd that All listed, and lists a code that stays in view after Clear",
    async () => {
      await startAt(page, (AT.start + AT.end) / 2);
      await listed(page, 2);
      await mode(page, "Aim");
      await press(page, "Remove them");
      await listed(page, 0);
      await panTo(page, AT.end - 125);
      assert.deepEqual(await listed(page, 1), [TEA]);
      await clear(page);
      assert.deepEqual(await listed(page, 1), [TEA]);
    },
  );

  await t.test(
    "Find ticks what is lit, lists the missing first, and starts afresh with a new order",
    async () => {
      const order = page.getByLabel("Wanted codes");
      await mode(page, "Find");
      await order.fill([TEA, ...Array.from({ length: 149 }, (_, index) => `SKU-${index}`)].join("\n"));
      await sees(page, "1 of 150 found");
      await press(page, "Start again");
      await sees(page, "1 of 150 found");
      await listed(page, 150);
      assert.equal(await page.locator(".codes li").last().innerText(), TEA);

      await page.evaluate(() => hand.revoke());
      await sees(page, /camera was refused/);
      await page.getByRole("button", { name: "Try the sample" }).waitFor();
      await order.fill(`${TEA}, ${PENS}`);
      await sees(page, "0 of 2 found");
      await press(page, "Undo");
      await sees(page, "1 of 150 found");
    },
  );

  await t.test("on the smallest screen, no message covers a button", async () => {
    await page.setViewportSize({ width: 320, height: 520 });
    await press(page, "Start again");
    await page.locator("#toast span").waitFor();
    const covered = await page.evaluate(() =>
      [...document.querySelectorAll("header button, #welcome button, #toast button, #tabs button")]
        .filter((button) => {
          const { x, y, width, height } = button.getBoundingClientRect();
          return !button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        })
        .map((button) => button.id || button.textContent),
    );
    assert.deepEqual(covered, []);
  });
});

test("the other tabs", async (t) => {
  const page = await openApp(t, "/app/?backend=webgl2#filters");
  const chain = page.getByLabel("The chain as text");

  await t.test("Filters previews a picture of any size, and saves the chain that is typed", async () => {
    await choose(page, "panorama.png");
    await page.getByRole("img", { name: "The filtered picture" }).waitFor();
    await chain.fill("negative");
    const png = (await saved(page, "Save picture")).toString("base64");
    const red = await page.evaluate(async (png) => {
      const probe = new OffscreenCanvas(1, 1).getContext("2d");
      probe.drawImage(
        await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))])),
        0,
        0,
      );
      return probe.getImageData(0, 0, 1, 1).data[0];
    }, png);
    assert.equal(red, 255 - 200);
    await press(page, "Stop");
  });

  await t.test("a half-typed kernel outlasts presets and a reload, with its error in sight", async () => {
    await page.getByLabel("Add an operator").selectOption("convolve");
    await page.getByLabel("kernel").fill("1,2;3,");
    for (const preset of ["Cartoon", "Canny"]) await press(page, preset);
    await page.reload();
    await press(page, "Undo");
    assert.equal(await page.getByLabel("kernel").inputValue(), "1,2;3,");
    await page.getByRole("button", { name: "Save picture" }).scrollIntoViewIfNeeded();
    const [error, sheet] = await Promise.all(
      [".problem:not(:empty)", "#sheet"].map((css) => page.locator(css).boundingBox()),
    );
    assert.ok(error.y >= sheet.y && error.y + error.height <= sheet.y + sheet.height);
  });

  await t.test("a chain follows another tab", async () => {
    const other = await page.context().newPage();
    await other.goto("/app/page/assets/icon.svg");
    await other.evaluate(() => localStorage.setItem("shaderlens.filters", '{"version":1,"data":"sepia"}'));
    await page.getByRole("button", { name: "Remove sepia" }).waitFor();
    assert.equal(await chain.inputValue(), "sepia");
    await other.close();
  });

  await t.test(
    "Lines keeps its setting, and neither it nor the inspector keeps a picture that is gone",
    async () => {
      await tab(page, "Lines");
      await page.getByLabel("Most lines").fill("3");
      await choose(page, "meanings.png");
      await sees(page, "3 lines.");
      assert.equal(await stored(page, "mostLines"), 3);
      await press(page, "Inspector");
      await page.getByRole("img", { name: "votes", exact: true }).waitFor();
      await press(page, "Stop");
      assert.equal(await page.locator("#inspector :is(figure, dd)").count(), 0);
      await press(page, "Inspector");
      await sees(page, "Start the camera or choose a picture.");
    },
  );

  await t.test("all that the first release stored opens whole, and stays as it was", async () => {
    const released = JSON.parse(
      readFileSync(new URL("stored-format-1/storage.json", import.meta.url), "utf8"),
    );
    const dataOf = (key) => JSON.parse(released[`shaderlens.${key}`]).data;
    await page.evaluate((items) => localStorage.clear() ?? Object.assign(localStorage, items), released);
    await page.reload();
    await tab(page, "Scan");
    await sees(page, "12 items, 2 codes");
    assert.deepEqual(JSON.parse(await exported(page, "JSON")).entries, dataOf("counts"));
    await mode(page, "All");
    assert.deepEqual(JSON.parse(await exported(page, "JSON")).entries, dataOf("scans"));
    await mode(page, "Find");
    await sees(page, "2 of 5 found");
    await mode(page, "Count");
    await tab(page, "Markers");
    assert.equal(await page.getByLabel("Size, mm").inputValue(), "72.5");
    await tab(page, "Filters");
    assert.equal(await chain.inputValue(), dataOf("filters"));
    await tab(page, "Synth");
    await page.getByLabel("Patch", { exact: true }).selectOption("my fm");
    assert.equal(await page.getByLabel("Patch source").inputValue(), dataOf("patches")[0].source);
    assert.equal(await page.locator("#sound").getAttribute("aria-pressed"), "false");
    const now = await page.evaluate(() => ({ ...localStorage }));
    assert.deepEqual({ ...now, ...released }, now);
    assert.deepEqual(
      Object.keys(now).filter((key) => key.endsWith("+")),
      [],
    );

    // The map's one pen is recognised, so of the two in view only one is certainly new.
    await tab(page, "Scan");
    await startAt(page, AT.start);
    await sees(page, "1 unsure");
    await sees(page, "13 items, 2 codes");
  });
});

test("no button takes a tap before the script that answers it has arrived", async (t) => {
  const page = await openApp(t, "/blank.html");
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.context().route(/page\/app\.js$/, (route) => released.then(() => route.continue()));
  await page.goto("/app/?backend=cpu", { waitUntil: "domcontentloaded" });
  await sees(page, "Start camera");
  const enabled = await page.getByRole("button", { disabled: false }).count();
  release();
  assert.equal(enabled, 0);
  await press(page, "Try the sample");
  await listed(page, 4);
  assert.equal(await page.locator("#stage button:disabled, #handle:disabled").count(), 0);
});

test("a download shows progress, a failed one says so, and so does a missing GPU", async (t) => {
  const page = await openApp(t, "/blank.html");
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.context().route(/\.wasm$/, (route) => released.then(() => route.abort()));
  await page.goto("/app/?backend=cpu");
  await page.getByRole("progressbar").waitFor();
  release();
  await sees(page, "A download failed. Check the connection.");
  await page.context().unroute(/\.wasm$/);
  await press(page, "Try again");
  await press(page, "Try the sample");
  await listed(page, 4);

  for (const name of ["Markers", "Lines"]) {
    await tab(page, name);
    await page.getByRole("tabpanel", { name }).waitFor();
    await sees(page, /needs WebGPU or WebGL2/);
  }
  assert.equal(await page.getByText("No lines in view").count(), 0);

  await page.context().route(/page\/app\.js$/, (route) => route.abort());
  await page.reload();
  await sees(page, "The page could not be downloaded.");
});
