/** The package in Node itself, with no browser. */
import assert from "node:assert/strict";
import { openAsBlob, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Lens } from "shaderlens";
import { BarcodeDetector } from "shaderlens/barcode-detector";
import { encode } from "uqr";
import { output } from "../../scripts/tools.js";
import { FIXTURES } from "./fixtures.js";
import { assertFound, QR_TEXT, TRUTH } from "./scene.js";

const pathOf = (name) => join(FIXTURES, "lens", name);
const read = (name) => readFileSync(pathOf(name));
const lens = await Lens.create();
after(() => lens.close());

/** A QR code of four pixels a module. */
function rawCode(text, channels) {
  const { data: modules, size } = encode(text, { border: 4 });
  const side = 4 * size;
  const data = Uint8Array.from({ length: side * side * channels }, (_, at) => {
    const pixel = Math.floor(at / channels);
    return at % channels < 3 && modules[Math.floor(pixel / side / 4)][(pixel % side) >> 2] ? 0 : 255;
  });
  return { data, width: side, height: side };
}

test("reads files as bytes or a Blob, upright and through transparency", async () => {
  assert.equal(lens.backend, "cpu");
  const files = ["scene.png", "turned.jpg", "black-on-clear.png", "white-on-clear.png"].map(read);
  const padded = Buffer.concat([Buffer.alloc(9), files[0]]).subarray(9);
  const others = [
    padded,
    new Uint8Array(files[0]).buffer,
    new File([files[1]], "a"),
    await openAsBlob(pathOf("scene.png")),
  ];
  for (const { barcodes } of await Promise.all([...files, ...others].map((source) => lens.detect(source))))
    assertFound(barcodes, TRUTH.barcodes);
});

test("reads grey, RGB and RGBA pixels as they are at the call", async () => {
  for (const channels of [1, 3, 4]) {
    const pixels = rawCode(`${channels} channels`, channels);
    const detecting = lens.detect(pixels);
    pixels.data.fill(0);
    assert.deepEqual(
      (await detecting).barcodes.map(({ text }) => text),
      [`${channels} channels`],
    );
  }
  assert.deepEqual((await lens.detect({ data: new Uint8Array(), width: 0, height: 0 })).barcodes, []);
});

test("names what is wrong with a source or a job, and goes on", async () => {
  const calls = {
    TypeError: [lens.detect("label.jpg"), lens.detect({ data: new Uint8Array(5), width: 2, height: 2 })],
    InvalidStateError: [Buffer.alloc(0), Buffer.from("text"), read("turned.jpg").subarray(0, 9000)].map(
      (file) => lens.detect(file),
    ),
    RangeError: [lens.detect(read("108-megapixels.png"))],
    NotSupportedError: [
      lens.detect(read("scene.png"), { markers: true }),
      Lens.create({ backend: "webgl2" }),
    ],
  };
  await Promise.all(
    Object.entries(calls).flatMap(([name, list]) => list.map((call) => assert.rejects(call, { name }))),
  );
  assertFound((await lens.detect(read("scene.png"))).barcodes, TRUTH.barcodes);
});

test("tracks frames one by one", async () => {
  const scans = [];
  for (const [index, text] of ["one", "one", "one", "two", "two"].entries()) {
    const { scanned } = await lens.track(rawCode(text, 1), 1000 * Math.floor(index / 3) + 40 * index);
    scans.push(...scanned.map(({ text }) => text));
  }
  lens.stop();
  assert.deepEqual(scans, ["one", "two"]);
});

test("BarcodeDetector works too", async () => {
  const [code] = await new BarcodeDetector({ formats: ["qr_code"] }).detect(new Blob([read("scene.png")]));
  assert.equal(code.rawValue, QR_TEXT);
  assert.equal(code.boundingBox.right, Math.max(...code.cornerPoints.map(({ x }) => x)));
});

test("a program ends by itself, even if it never closes its lens", () => {
  const program = `import { Lens } from "shaderlens"; console.log((await Lens.create()).backend);`;
  assert.equal(output(["node", "--input-type=module", "--eval", program]), "cpu");
});
