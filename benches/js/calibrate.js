/** `node benches/js/calibrate.js FILE...`: from views of the ChArUco board of `suite/calibration.py` to intrinsics. */
import { withSearchers } from "./page.js";

/** Runs in the page. */
async function timeCalibration(_, urls) {
  const { calibrate, Lens } = await import("shaderlens");
  const [family, size] = ["aruco_5x5_100", 0.028];
  const board = { family, charuco: { columns: 8, rows: 6, square: 0.04 } };
  const lens = await Lens.create({ backend: "webgl2", markers: { families: [family], size, board } });
  const files = await Promise.all(urls.map(async (url) => (await fetch(url)).blob()));
  await lens.detect(files[0]);
  const start = performance.now();
  const results = await Promise.all(files.map((file) => lens.detect(file)));
  const { intrinsics } = await calibrate(results, { board, size }, "webgl2");
  return { ms: performance.now() - start, focalPx: intrinsics.fx };
}

const record = await withSearchers(process.argv.slice(2), (searchers, urls) =>
  searchers.evaluate(timeCalibration, urls),
);
console.log(JSON.stringify(record));
