/** A scene of two codes and two markers from independent encoders, as pictures and as a camera video. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { makeFixtures } from "./fixtures.js";

/**
 * @typedef {{ corners: readonly (readonly number[])[] } & ({ text: string } | { id: number })} Found
 * @typedef {{ barcodes: Found[], markers: Found[] }} Findings
 */

const { folder, printed } = makeFixtures("lens", "tests/browser/fixtures/lens.py");
/** @type {Findings} */
export const TRUTH = JSON.parse(printed);
export const QR_TEXT = "https://example.org/a";
export const CAMERA = join(folder, "still.y4m");
/** The same, shifted so that the QR code is in the middle. */
export const AIMED_CAMERA = join(folder, "aimed.y4m");
/** @type {import("shaderlens").JobOptions} */
export const BOTH_JOBS = { barcodes: true, markers: { families: ["aruco_original", "apriltag_36h11"] } };

/** @param {Found} found */
export const nameOf = (found) => ("text" in found ? found.text : `#${found.id}`);

/**
 * Asserts that exactly the expected things were found, each corner in its place.
 * @param {Found[]} found
 * @param {Found[]} expected
 */
export function assertFound(found, expected, tolerancePx = 4) {
  assert.deepEqual(found.map(nameOf).sort(), expected.map(nameOf).sort());
  for (const item of found) {
    const wanted = expected.find((candidate) => nameOf(candidate) === nameOf(item))?.corners.flat() ?? [];
    const offsets = item.corners
      .flat()
      .map((value, index) => Math.abs(value - (wanted[index] ?? Number.NaN)));
    assert.ok(Math.max(...offsets) <= tolerancePx, `${nameOf(item)} is at ${item.corners}, not ${wanted}`);
  }
}
