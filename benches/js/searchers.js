/** Runs in the page: for each job, shaderlens and its peers, as functions from `ImageData` to results. */

export async function loadScript(src) {
  await new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );
}

/** Opens a searcher that gives OpenCV.js a grey picture, and frees what `search` asks for with `own`. */
const withOpenCv = (prepare) => async () => {
  await loadScript("/peers/@techstark/opencv-js/dist/opencv.js");
  const cv = await globalThis.cv;
  const search = prepare(cv);
  return (pixels) => {
    const owned = [];
    const own = (object) => owned[owned.push(object) - 1];
    const gray = own(new cv.Mat());
    cv.cvtColor(own(cv.matFromImageData(pixels)), gray, cv.COLOR_RGBA2GRAY);
    const found = search(gray, own);
    for (const object of owned) object.delete();
    return found;
  };
};

const aruco = withOpenCv((cv) => {
  const dictionary = cv.getPredefinedDictionary(cv.DICT_APRILTAG_36h11);
  const refinement = new cv.aruco_RefineParameters(10, 3, true);
  const detector = new cv.aruco_ArucoDetector(dictionary, new cv.aruco_DetectorParameters(), refinement);
  return (gray, own) => {
    const ids = own(new cv.Mat());
    detector.detectMarkers(gray, own(new cv.MatVector()), ids, own(new cv.MatVector()));
    return Array.from(ids.data32S, (id) => ({ id }));
  };
});

/** With the settings of `suite/peers.py`. */
const hough = withOpenCv((cv) => (gray, own) => {
  const [edges, peaks] = [own(new cv.Mat()), own(new cv.Mat())];
  cv.GaussianBlur(gray, gray, new cv.Size(5, 5), 1);
  cv.Canny(gray, edges, 50, 150);
  cv.HoughLines(edges, peaks, 1, Math.PI / 720, Math.min(gray.rows, gray.cols) >> 3);
  return Array.from({ length: Math.min(100, peaks.total()) }, (_, index) => {
    const [rho, theta] = peaks.data32F.subarray(index * peaks.channels());
    return { rho: rho + (Math.cos(theta) + Math.sin(theta)) / 2, theta };
  });
});

async function jsAruco2() {
  for (const file of ["cv", "aruco", "dictionaries/apriltag_36h11"])
    await loadScript(`/peers/js-aruco2/src/${file}.js`);
  const detector = new globalThis.AR.Detector({ dictionaryName: "APRILTAG_36h11" });
  return (pixels) => detector.detect(pixels).map(({ id }) => ({ id }));
}

async function zxingWasm() {
  const zxing = await import("/peers/zxing-wasm/dist/es/reader/index.js");
  const locateFile = (file) => `/peers/zxing-wasm/dist/reader/${file}`;
  const module = await zxing.prepareZXingModule({ overrides: { locateFile }, fireImmediately: true });
  const search = async (pixels) => (await zxing.readBarcodes(pixels)).map(({ text }) => ({ text }));
  return Object.assign(search, { memory: () => ({ wasm: module.HEAPU8.length }) });
}

const shaderlens = (jobs) => async () => {
  const { Lens } = await import("shaderlens");
  const lens = await Lens.create({ backend: "webgl2", ...jobs });
  async function search(pixels) {
    const { barcodes, markers, lines } = await lens.detect(pixels);
    return [...barcodes.map(({ text }) => ({ text })), ...markers, ...lines];
  }
  async function memory() {
    const { wasmBytes, gpuBytes } = await lens.selfTest();
    return { wasm: wasmBytes, textures: gpuBytes };
  }
  return Object.assign(search, { memory });
};

export const markers = { families: ["apriltag_36h11"] };
export const SEARCHERS = {
  barcodes: { shaderlens: shaderlens({ backend: "auto" }), "zxing-wasm": zxingWasm },
  markers: { shaderlens: shaderlens({ markers }), "OpenCV.js": aruco, "js-aruco2": jsAruco2 },
  lines: { shaderlens: shaderlens({ lines: true }), "OpenCV.js": hough },
  "all three": { shaderlens: shaderlens({ barcodes: true, markers, lines: true }) },
};

export async function loadPixels(url) {
  const bitmap = await createImageBitmap(await (await fetch(url)).blob());
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}
