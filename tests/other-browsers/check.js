/** Runs in a browser that no driver controls, and reports each check as a line of the console. */

/** @type {(entry: string) => Promise<any>} */
const load = (entry) => import(`/app/lib/${entry}.js`);
/** @type {typeof import("shaderlens")} */
const { Lens } = await load("index");
/** @type {typeof import("shaderlens/barcode-detector")} */
const { BarcodeDetector } = await load("barcode-detector");

const BACKEND = `${new URLSearchParams(location.search).get("expect")}`;
const HAS_GPU = BACKEND !== "cpu";
const CODES = "4006381333931 https://example.org/a";
const EVERYTHING = HAS_GPU ? `#213 #7 ${CODES}` : CODES;
const TIMEOUT_MS = 30_000;
const CAMERA_FPS = 10;
/** @type {import("shaderlens").JobOptions} */
const JOBS = {
  barcodes: true,
  markers: HAS_GPU && { families: ["aruco_original", "apriltag_36h11"] },
  lines: HAS_GPU,
};

/** @type {{ close(): void }[]} */
const opened = [];
const file = async (/** @type {string} */ name) => (await fetch(`/fixtures/lens/${name}`)).blob();
/** @param {{ barcodes: { text: string }[], markers?: { id: number }[] }} found */
const names = ({ barcodes, markers = [] }) =>
  [...barcodes.map(({ text }) => text), ...markers.map(({ id }) => `#${id}`)].sort().join(" ");

/** @param {() => boolean} holds */
async function until(holds) {
  while (!holds()) await new Promise((resolve) => setTimeout(resolve, 100));
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {() => Promise<unknown>} attempt
 */
async function check(name, expected, attempt) {
  const timeout = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS, "no answer"));
  const outcome = `${await Promise.race([attempt().catch((error) => error), timeout])}`;
  console.log(outcome === expected ? `PASS ${name}` : `FAIL ${name}: ${outcome}`);
  // WebKitGTK gives WebGL to one worker at a time, so each check's workers must be gone.
  for (const open of opened.splice(0)) open.close();
  document.body.replaceChildren();
  await new Promise((resolve) => setTimeout(resolve, 1000));
}

/**
 * These browsers' own fake cameras cannot show a file, so a canvas stands in.
 * @param {Navigator} navigator
 */
async function fakeCamera(navigator) {
  const scene = await createImageBitmap(await file("scene.png"));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: scene.width,
    height: scene.height,
  });
  const context = canvas.getContext("2d");
  setInterval(() => context?.drawImage(scene, 0, 0), 1000 / CAMERA_FPS);
  // Without a frame rate, WebKitGTK's stream freezes on its second frame.
  Object.getPrototypeOf(navigator.mediaDevices).getUserMedia = async () => canvas.captureStream(CAMERA_FPS);
}

await check("the default lens reads every kind of picture", BACKEND, async () => {
  const lens = await Lens.create(JOBS);
  opened.push(lens);
  console.log(`NOTE ${navigator.userAgent} ${JSON.stringify(await lens.selfTest())}`);
  const sources = {
    file: await file("scene.png"),
    turned: await file("turned.jpg"),
    bitmap: await createImageBitmap(await file("turned.jpg")),
    image: Object.assign(new Image(), { src: "/fixtures/lens/turned.jpg" }),
    transparent: await file("black-on-clear.png"),
  };
  const misses = [];
  for (const [kind, source] of Object.entries(sources)) {
    // A texture that an upload failed to change would otherwise pass.
    await lens.detect(await file("blank.png"));
    const result = await lens.detect(source);
    if (names(result) !== EVERYTHING || result.width !== 640)
      misses.push(`${kind} ${result.width} ${names(result)}`);
  }
  return [lens.backend, ...misses];
});

await check("<shader-lens> scans a camera", EVERYTHING, async () => {
  await Promise.all([load("element"), fakeCamera(navigator)]);
  const markers = HAS_GPU ? 'markers="aruco_original apriltag_36h11"' : "";
  document.body.innerHTML = `<shader-lens barcodes ${markers}></shader-lens>`;
  const element = /** @type {import("shaderlens/element").ShaderLensElement} */ (document.body.firstChild);
  return new Promise((resolve, reject) => {
    element.addEventListener("frame", ({ detail }) => names(detail) === EVERYTHING && resolve(names(detail)));
    element.addEventListener("error", ({ detail }) => reject(detail));
  });
});

await check("the page lists the camera's codes", CODES, async () => {
  const frame = Object.assign(document.createElement("iframe"), {
    src: "/app/",
    width: "390",
    height: "844",
  });
  document.body.replaceChildren(frame);
  await new Promise((resolve) => frame.addEventListener("load", resolve));
  const page = /** @type {Window} */ (frame.contentWindow);
  await fakeCamera(page.navigator);
  const start = /** @type {HTMLButtonElement} */ (page.document.getElementById("start"));
  await until(() => !start.disabled);
  start.click();
  const listed = () => [...page.document.querySelectorAll(".codes bdi")].map((code) => code.textContent);
  await until(() => listed().length >= 2);
  return listed().sort().join(" ");
});

if (HAS_GPU) {
  await check("filters give OpenCV's grey", "124", async () => {
    /** @type {typeof import("shaderlens/filters")} */
    const { Filters } = await load("filters");
    const filters = await Filters.create();
    opened.push(filters);
    const orange = new ImageData(new Uint8ClampedArray([200, 100, 50, 255]), 1);
    // WebKitGTK 2.50 makes blank bitmaps of every WebGL canvas in a worker.
    if (navigator.userAgent.includes("WebKit")) return (await filters.read(orange, "gray")).data[0];
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context?.drawImage(await filters.render(orange, "gray"), 0, 0);
    return context?.getImageData(0, 0, 1, 1).data[0];
  });

  await check("the synth's sine has its pitch", "440", async () => {
    /** @type {typeof import("shaderlens/synth")} */
    const { OfflineSynth } = await load("synth");
    const synth = await OfflineSynth.create();
    opened.push(synth);
    await synth.play({ patch: "sine", frequency: 440 });
    const left = (await synth.render(1)).filter((_, index) => index % 2 === 0);
    return left.filter((sample, index) => sample > 0 && Number(left[index - 1]) <= 0).length;
  });
}

// Last, since its worker stays.
await check("BarcodeDetector reads codes", CODES, async () => {
  const codes = await new BarcodeDetector().detect(await file("scene.png"));
  return names({ barcodes: codes.map(({ rawValue }) => ({ text: rawValue })) });
});

console.log("DONE");
