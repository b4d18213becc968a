/** That each barcode option gets from JavaScript to the reader. `tests/linear` has their rules. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Lens } from "shaderlens";
import { BarcodeDetector } from "shaderlens/barcode-detector";
import { makeFixtures } from "./fixtures.js";

const { folder } = makeFixtures("options", "tests/browser/fixtures/options.py");
const picture = readFileSync(join(folder, "codes.png"));
const lens = await Lens.create();
after(() => lens.close());

/** The ITFs have a right and a wrong check digit, and a third is too short to be read by default. */
const [CHECKED, UNCHECKED, SHORT] = ["itf 12345670", "itf 12345671", "itf 1234"];
const [PAIRS, JOINED, EAN, MSI] = ["code_39 A+B/A", "code_39 Ab!", "ean_8 96385074", "msi 12345674"];

function assertRead(codes, expected) {
  const read = codes.map(({ format, text, rawValue }) => `${format} ${text ?? rawValue}`);
  assert.deepEqual(read.sort(), expected.toSorted());
}

for (const [barcodes, expected] of [
  [{}, [CHECKED, UNCHECKED, PAIRS, EAN]],
  [{ lengths: [{ format: "itf", min: 4, max: 4 }] }, [SHORT, PAIRS, EAN]],
  [{ checkCharacters: ["itf", "code_39"] }, [CHECKED, EAN]],
  [{ fullAscii: true }, [CHECKED, UNCHECKED, JOINED, EAN]],
  [{ gs1Only: true }, [EAN]],
  [{ formats: ["msi", "ean_8"] }, [MSI, EAN]],
]) {
  test(`${JSON.stringify(barcodes)} holds for a picture and for a video`, async () => {
    assertRead((await lens.detect(picture, { barcodes })).barcodes, expected);

    await lens.configure({ barcodes });
    const scans = [];
    // Formats with a weak check take several frames to enter.
    for (let frame = 0; frame < 8; frame++) scans.push(...(await lens.track(picture, 40 * frame)).scanned);
    assertRead(scans, expected);
  });
}

test("BarcodeDetector reads Full ASCII and rare formats only where they are named", async () => {
  const detect = (...formats) => new BarcodeDetector({ formats }).detect(new Blob([picture]));
  assertRead(await detect("any"), [CHECKED, UNCHECKED, PAIRS, EAN]);
  assertRead(await detect("code_39_extended", "msi"), [JOINED, MSI]);
});

test("a barcode option that is misspelt or malformed is a TypeError", async () => {
  for (const barcodes of [
    { full_ascii: true },
    { gs1Only: "yes" },
    { checkCharacters: "itf" },
    { checkCharacters: ["i25"] },
    { lengths: [4] },
    { lengths: [{ format: "itf", min: 4 }] },
    { lengths: [{ format: "itf", min: -1, max: 4 }] },
  ])
    await assert.rejects(lens.detect(picture, { barcodes }), TypeError, JSON.stringify(barcodes));
});
