/** `shaderlens/filters` beside OpenCV on both back ends, with the native tests' cases. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BACKENDS, makeFixtures, openPage } from "./harness.js";
import { CAMERA } from "./scene.js";

/** @typedef {{ file: string, width: number, height: number }} Fixture */
/** @typedef {import("shaderlens/filters").Way} Way */
/** @typedef {{ chain: string, ways: Way[], input: Fixture, expected: Fixture, tolerance: number, outliers: number }} Case */

const { folder } = makeFixtures("filters", "tests/filters/cases.py");
const { cases, scene } = JSON.parse(readFileSync(`${folder}/cases.json`, "utf8"));

/**
 * A page with open `Filters`, and a function that loads fixtures.
 * @param {import("node:test").TestContext} t
 * @param {(typeof BACKENDS)[number]} backend
 */
async function openFilters(t, backend) {
  const page = await openPage(t);
  return page.evaluateHandle(async (backend) => {
    const { Filters, chain } = await import("shaderlens/filters");
    const load = async (/** @type {Fixture} */ { file, width }) =>
      new ImageData(
        new Uint8ClampedArray(await (await fetch(`/fixtures/filters/${file}`)).arrayBuffer()),
        width,
      );
    return { filters: await Filters.create({ backend }), chain, load };
  }, backend);
}

for (const backend of BACKENDS) {
  test(`filters on ${backend}`, async (t) => {
    const session = await openFilters(t, backend);

    await t.test("every operator matches its reference", async () => {
      const wrong = await session.evaluate(async ({ filters, load }, /** @type {Case[]} */ cases) => {
        const wrong = [];
        for (const { chain, ways, input, expected, tolerance, outliers } of cases) {
          await filters.prefer(...ways);
          const [ours, theirs] = await Promise.all([filters.read(await load(input), chain), load(expected)]);
          const far = theirs.data.filter(
            (level, at) => !(Math.abs(level - Number(ours.data[at])) <= tolerance),
          );
          if (far.length > outliers * theirs.data.length)
            wrong.push(`${chain} on ${input.file}: ${far.length}`);
        }
        return wrong;
      }, cases);
      assert.deepEqual(wrong, []);
    });

    await t.test("histograms, corners and colour blobs are OpenCV's", async () => {
      const found = await session.evaluate(async ({ filters, load }, input) => {
        const picture = await load(input);
        /** @type {import("shaderlens/filters").HsvRange} */
        const red = { hue: [170, 10], saturation: [100, 255], value: [50, 255] };
        await filters.prefer();
        return filters.run(picture, "", { histogram: {}, corners: {}, colors: { ranges: [red] } });
      }, scene.input);
      assert.deepEqual(found.histogram, scene.histogram);
      assert.deepEqual(
        found.corners.map(({ point }) => point),
        scene.corners,
      );
      const outline = (/** @type {{ area: number, box: number[] }} */ { area, box }) => [area, box];
      assert.deepEqual(found.colors[0]?.map(outline), scene.reds.map(outline));
    });

    await t.test("the histogram of a flat 4K frame is exact", async () => {
      const counts = await session.evaluate(async ({ filters }) => {
        const flat = new ImageData(new Uint8ClampedArray(4 * 3840 * 2160).fill(255), 3840);
        await filters.prefer(filters.backend === "webgl2" ? "scatter" : "compute");
        return (await filters.run(flat, "gray", { histogram: {} })).histogram;
      });
      assert.deepEqual(counts, [[...Array(255).fill(0), 3840 * 2160]]);
    });

    await t.test("a typed chain renders its region to a bitmap, the right way up", async () => {
      const { text, reds } = await session.evaluate(async ({ filters, chain }) => {
        const typed = chain("gray")
          .contrastStretch({ low: 255, high: 0 })
          .convolve({ kernel: [[0, 1, 0]] });
        const dark = new ImageData(
          new Uint8ClampedArray(4 * 3 * 2).map((_, at) => (at % 4 === 3 ? 255 : 10)),
          3,
        );
        const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
          new OffscreenCanvas(3, 2).getContext("2d")
        );
        context.drawImage(
          await filters.render(dark, typed.within({ x: 1, y: 0, width: 2, height: 1 })),
          0,
          0,
        );
        return {
          text: `${typed}`,
          reds: [...context.getImageData(0, 0, 3, 2).data.filter((_, at) => at % 4 === 0)],
        };
      });
      assert.equal(text, "gray | contrast_stretch low=255 high=0 | convolve kernel=0,1,0");
      assert.deepEqual(reds, [10, 245, 245, 10, 10, 10]);
    });

    await t.test("a translucent picture keeps its colours in a bitmap", async () => {
      const drawn = await session.evaluate(async ({ filters }) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        const glass = new ImageData(new Uint8ClampedArray([155, 255, 55, 51]), 1);
        context?.drawImage(await filters.render(glass, "negative"), 0, 0);
        return `${context?.getImageData(0, 0, 1, 1).data}`;
      });
      assert.equal(drawn, "100,0,200,51");
    });

    await t.test("a picture past the texture limit goes in tiles, if the chain allows it", async () => {
      const { wrong, width, refusal } = await session.evaluate(async ({ filters }) => {
        const level = (/** @type {number} */ at) => (at % 4 === 3 ? 255 : at % 251);
        const wide = new ImageData(
          new Uint8ClampedArray(4 * 20000 * 2).map((_, at) => level(at)),
          20000,
        );
        const { pixels, bitmap } = await filters.run(wide, "negative", { pixels: true, bitmap: true });
        const wrong = pixels.data.filter(
          (ours, at) => ours !== (at % 4 === 3 ? 255 : 255 - level(at)),
        ).length;
        return { wrong, width: bitmap.width, refusal: await filters.read(wide, "otsu").catch(String) };
      });
      assert.deepEqual([wrong, width], [0, 20000]);
      assert.match(String(refusal), /^RangeError: .*20000×2 .* otsu/);
    });

    await t.test("results can be read into the same pixels again and again", async () => {
      const { reds, refusal } = await session.evaluate(async ({ filters }) => {
        const pixels = new ImageData(new Uint8ClampedArray([10, 0, 0, 255]), 1);
        const reds = [];
        for (let turn = 0; turn < 3; turn++) {
          await filters.read(pixels, "negative", pixels);
          reds.push(pixels.data[0]);
        }
        return { reds, refusal: await filters.read(pixels, "video_scale", pixels).catch(String) };
      });
      assert.deepEqual(reds, [245, 10, 245]);
      assert.match(String(refusal), /^RangeError: .*2×2/);
    });

    await t.test("a misspelt or negative option is refused", async () => {
      const refusals = await session.evaluate(({ filters }) => {
        const wrong = [{ corners: { maximum: 5 } }, { pixel: true }, { blobs: { minArea: -1 } }];
        const dot = new ImageData(1, 1);
        return Promise.all(wrong.map((wanted) => filters.run(dot, "", Object(wanted)).catch(String)));
      });
      const expected = [
        /^TypeError: .*"maximum" is unknown in corners.*max/,
        /^TypeError: .*"pixel".*pixels/,
        /minArea must/,
      ];
      for (const [index, pattern] of expected.entries()) assert.match(String(refusals[index]), pattern);
    });

    await t.test("jobs finish in order, and a refused one says why and stops nothing", async () => {
      const { polled, order, outcomes } = await session.evaluate(async ({ filters, chain }) => {
        const [large, dot] = [new ImageData(900, 900), new ImageData(1, 1)];
        const broken = chain().wgsl({ code: "fn pixel(color: vec4f) -> vec4f {\n\n  return colour;\n}" });
        const jobs = [
          filters.read(large, "box"),
          ...["blur", "gamma exponent=0x1", broken, "gamma exponent=+.5e1"].map((c) => filters.read(dot, c)),
        ];
        const polled = jobs.map((job) => job.finished);
        const order = /** @type {number[]} */ ([]);
        const outcomes = jobs.map((job, index) =>
          job.then(() => "done", String).finally(() => order.push(index)),
        );
        return {
          outcomes: await Promise.all(outcomes),
          order,
          polled: [...polled, ...jobs.map((job) => job.finished)],
        };
      });
      assert.deepEqual(order, [0, 1, 2, 3, 4]);
      assert.deepEqual(polled, [...Array(5).fill(false), ...Array(5).fill(true)]);
      const expected = [
        /^done/,
        /^TypeError: .*"blur".*gaussian/,
        /exponent must be .* 0.1 to 10/,
        /^ShaderError: line 3: (?!Shader)/,
        /^done/,
      ];
      for (const [index, pattern] of expected.entries()) assert.match(String(outcomes[index]), pattern);
    });
  });
}

test("the manual's snippet runs, and the types refuse what Rust would", async (t) => {
  const page = await openPage(t);
  const [, snippet] = readFileSync("docs/filters.md", "utf8").split(/^```(?:js)?\n(?=import)/m);
  const given = `const source = await (await fetch("/fixtures/lens/scene.png")).blob();
    const canvas = document.createElement("canvas");`;
  const logged = page.waitForEvent("console", (line) => /^[1-9]\d* corners/.test(line.text()));
  await page.addScriptTag({ type: "module", content: given + snippet?.split("```")[0] });
  await logged;

  const text = await page.evaluate(async () => {
    const { chain } = await import("shaderlens/filters");
    // @ts-expect-error: there is no such method of resizing
    const resized = chain().resize({ method: "cubic" });
    // @ts-expect-error: there is no such parameter
    return `${resized.colorRange({ hueMin: 3 }).gaussian({ radius: 2 })}`;
  });
  assert.equal(text, "resize method=cubic | color_range hue_min=3 | gaussian radius=2");
});

test("the page filters the camera live, follows a slider, and keeps the chain", async (t) => {
  const context = { viewport: { width: 390, height: 844 } };
  const page = await openPage(t, { path: "/app/?backend=webgl2#filters", camera: CAMERA, context });
  const text = page.getByLabel("The chain as text");
  /** @param {string} levels the distinct red levels of the filtered picture */
  const shows = (levels) =>
    page.waitForFunction((levels) => {
      const probe = new OffscreenCanvas(64, 48).getContext("2d");
      if (probe) probe.imageSmoothingEnabled = false;
      probe?.drawImage(
        /** @type {HTMLCanvasElement} */ (document.querySelector(".split canvas")),
        0,
        0,
        64,
        48,
      );
      const reds = probe?.getImageData(0, 0, 64, 48).data.filter((_, at) => at % 4 === 0);
      return [...new Set(reds)].sort().join() === levels;
    }, levels);

  await page.getByRole("button", { name: "Remove cartoon" }).click();
  await page.getByLabel("Add an operator").selectOption("threshold");
  await page.getByRole("button", { name: "Start camera" }).click();
  await shows("0,255");
  await page.getByRole("slider", { name: "level" }).fill("255");
  await shows("0");
  assert.equal(await text.inputValue(), "threshold level=255");

  await text.fill("treshold");
  await text.blur();
  await page.getByText('there is no operator "treshold"').waitFor();
  await page.reload();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("slider", { name: "level" }).waitFor();
  assert.equal(await text.inputValue(), "threshold level=255");
});
