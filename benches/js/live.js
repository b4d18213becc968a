/**
 * `node benches/js/live.js VIDEO JOB BACKEND,BACKEND SECONDS [TEXT]`: each scanner watches the video as its
 * camera, until it reads the text or the time is up. Without a text, its CPU time is taken too.
 */
import { launchChromium, serveSite } from "../../tests/browser/site.js";

const [video, job, backends, seconds, text] = process.argv.slice(2);

/** Runs in the page: functions that scan a video, report each frame's results, and return how to stop. */
async function openScanners({ job, backends }) {
  const { Lens } = await import("shaderlens");
  const { SEARCHERS, markers } = await import("/repo/benches/js/searchers.js");
  async function ours(backend) {
    const lens = await Lens.create({ backend, [job]: job !== "markers" || markers });
    return async (video, onFrame) => {
      const listener = ({ detail }) => onFrame(detail[job]);
      lens.addEventListener("frame", listener);
      await lens.start(video);
      return () => [lens.removeEventListener("frame", listener), lens.stop()];
    };
  }
  /** As zxing-wasm's documentation does it, but with each new frame instead of each animation frame. */
  async function peer(open) {
    const search = await open();
    return (video, onFrame) => {
      const size = [video.videoWidth, video.videoHeight];
      const context = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true });
      let callback;
      async function next() {
        if (!callback) return;
        context.drawImage(video, 0, 0);
        onFrame(await search(context.getImageData(0, 0, ...size)));
        callback &&= video.requestVideoFrameCallback(next);
      }
      callback = video.requestVideoFrameCallback(next);
      return () => (callback = undefined);
    };
  }
  const scanners = { nobody: () => () => {} };
  for (const backend of backends) scanners[`shaderlens, ${backend}`] = await ours(backend);
  for (const [who, open] of Object.entries(SEARCHERS[job]).slice(1)) scanners[who] = await peer(open);
  return scanners;
}

/** Runs in the page. The fake camera starts its video anew each time that it is opened. */
async function watch(scanners, { who, seconds, text }) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 1920, height: 1080 } });
  const video = Object.assign(document.createElement("video"), {
    muted: true,
    width: 192,
    srcObject: stream,
  });
  document.body.replaceChildren(video);
  await video.play();
  const [record, start, end] = [
    { who, frames: 0, found: 0, isRead: false },
    performance.now(),
    Promise.withResolvers(),
  ];
  const stop = await scanners[who](video, (found) => {
    Object.assign(record, { frames: record.frames + 1, found: found.length });
    record.isRead ||= Boolean(text) && found.some((code) => code.text === text);
    if (record.isRead) end.resolve();
  });
  setTimeout(end.resolve, 1000 * seconds);
  await end.promise;
  stop();
  stream.getTracks()[0].stop();
  return { ...record, seconds: (performance.now() - start) / 1000 };
}

const [site, browser] = [await serveSite({ "/peers/": "benches/node_modules" }), await launchChromium(video)];
try {
  const [page, system] = [await browser.newPage(), await browser.newBrowserCDPSession()];
  /** The page's and its workers'. The GPU's process is left out, since on a phone that work is the GPU's. */
  async function cpuMs() {
    const { processInfo } = await system.send("SystemInfo.getProcessInfo");
    return processInfo.reduce(
      (sum, { type, cpuTime }) => sum + (type === "renderer" ? 1000 * cpuTime : 0),
      0,
    );
  }
  await page.goto(`${site.origin}/blank.html`);
  const scanners = await page.evaluateHandle(openScanners, { job, backends: backends.split(",") });
  let playingMs = 0;
  for (const who of await scanners.evaluate((all) => Object.keys(all))) {
    if (who === "nobody" && text) continue;
    // Browsers optimize wasm once it has run for a while.
    await scanners.evaluate(watch, { who, seconds: 1 });
    const before = await cpuMs();
    const record = await scanners.evaluate(watch, { who, seconds: Number(seconds), text });
    const ms = ((await cpuMs()) - before) / record.seconds;
    if (who === "nobody") playingMs = ms;
    else console.log(JSON.stringify({ ...record, ...(!text && { cpuMsPerSecond: ms - playingMs }) }));
  }
} finally {
  await browser.close();
  site.close();
}
