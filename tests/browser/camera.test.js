import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openPage } from "./harness.js";
import { mockPhone } from "./mock-phone.js";

/** @typedef {import("./mock-phone.js").MockCamera} MockCamera */

/** @type {(deviceId: string, capabilities: object) => MockCamera} */
const rear = (deviceId, capabilities) => ({ deviceId, facing: "environment", capabilities });
/** @type {MockCamera} */
const FRONT = { deviceId: "front", facing: "user", capabilities: { focusDistance: { min: 0.01 } } };
const ANDROID = [
  rear("ultra-wide", { focusMode: ["manual"] }),
  FRONT,
  rear("tele", { focusMode: ["manual", "continuous"], focusDistance: { min: 0.5 } }),
  rear("main", { focusMode: ["manual", "continuous"], focusDistance: { min: 0.1 } }),
];
const PRO_IPHONE = [
  rear("main", { focusDistance: { min: 0.2 } }),
  rear("tele", { focusDistance: { min: 0.6 } }),
  FRONT,
  rear("triple", { focusDistance: { min: 0.02 } }),
];

/**
 * A lens that is not yet started, and a video for it. The camera is the same on every back end.
 * @param {import("node:test").TestContext} t
 * @param {MockCamera[]} [cameras]
 */
async function openScanner(t, cameras) {
  const page = await openPage(t, { mock: mockPhone });
  return page.evaluateHandle(async (cameras) => {
    const { Lens } = await import("shaderlens");
    phone.cameras = cameras ?? phone.cameras;
    const lens = await Lens.create({ backend: "cpu" });
    const seen = { frames: 0, errors: /** @type {string[]} */ ([]) };
    lens.addEventListener("frame", () => seen.frames++);
    lens.addEventListener("error", ({ detail }) => seen.errors.push(detail.name));
    const video = document.body.appendChild(document.createElement("video"));
    const nextFrame = (frames = seen.frames) => phone.until(() => seen.frames > frames);
    return { lens, video, seen, nextFrame };
  }, cameras);
}

for (const [name, cameras, expected] of /** @type {const} */ ([
  ["an Android phone that opens its fixed-focus lens", ANDROID, "main"],
  ["a Pro iPhone", PRO_IPHONE, "triple"],
])) {
  test(`${name} ends on the rear lens that focuses close, and goes straight there next time`, async (t) => {
    const scanner = await openScanner(t, cameras);
    const outcome = await scanner.evaluate(async ({ lens, video }) => {
      await lens.start(video);
      const [first, opened] = [phone.live(), phone.tracks.length];
      lens.stop();
      await lens.start(video);
      return { first, second: phone.live(), openedAgain: phone.tracks.length - opened };
    });
    assert.deepEqual(outcome, { first: [expected], second: [expected], openedAgain: 1 });
  });
}

test("a chosen camera is remembered, and another serves when it is gone", async (t) => {
  const scanner = await openScanner(t, [rear("main", {}), FRONT]);
  const outcome = await scanner.evaluate(async ({ lens, video }) => {
    await lens.start(video);
    const listed = (await lens.camera.list()).map(({ id }) => id);
    await lens.camera.choose("front");
    const facesUser = lens.camera.facesUser;
    await lens.start(video);
    const remembered = phone.live();
    phone.cameras.pop();
    await lens.start(video);
    return { listed, facesUser, remembered, without: phone.live() };
  });
  assert.deepEqual(outcome, {
    listed: ["main", "front"],
    facesUser: true,
    remembered: ["front"],
    without: ["main"],
  });
});

test("the camera that the first release remembered is opened", async (t) => {
  const released = JSON.parse(readFileSync(new URL("stored-format-1/storage.json", import.meta.url), "utf8"));
  const id = released["shaderlens.camera.v1"];
  const scanner = await openScanner(t, [rear("main", {}), rear(id, {})]);
  const opened = await scanner.evaluate(async ({ lens, video }, items) => {
    Object.assign(localStorage, items);
    await lens.start(video);
    return phone.live();
  }, released);
  assert.deepEqual(opened, [id]);
});

test("choosing a camera that does not open brings the old one back", async (t) => {
  const scanner = await openScanner(t);
  const outcome = await scanner.evaluate(async ({ lens, video }) => {
    await lens.start(video);
    const error = await lens.camera.choose("missing").catch((error) => error.name);
    await phone.until(() => lens.camera.id);
    return [error, phone.live()];
  });
  assert.deepEqual(outcome, ["OverconstrainedError", ["main"]]);
});

test("torch and zoom work where offered, within their range, and outlast a reopening", async (t) => {
  const scanner = await openScanner(t, [rear("main", { torch: true, zoom: { min: 1, max: 4 } }), FRONT]);
  const outcome = await scanner.evaluate(async ({ lens, video }) => {
    await lens.start(video);
    const before = [lens.camera.torch, lens.camera.zoom?.value];
    await Promise.all([lens.camera.setTorch(true), lens.camera.setZoom(9)]);
    const atOnce = phone.applied.splice(0).at(-1);
    phone.unplug();
    await phone.until(() => phone.applied.length);
    const restored = phone.applied.at(-1);
    await lens.camera.choose("front");
    const refusal = await lens.camera.setTorch(true).catch((error) => error.name);
    return { before, atOnce, restored, front: [lens.camera.torch, lens.camera.zoom, refusal] };
  });
  assert.deepEqual(outcome, {
    before: [false, 1],
    atOnce: { torch: true, zoom: 4 },
    restored: { torch: true, zoom: 4 },
    front: [undefined, undefined, "NotSupportedError"],
  });
});

test("stop releases the camera and the wake lock, and empties the video", async (t) => {
  const scanner = await openScanner(t);
  const states = await scanner.evaluate(async ({ lens, video, nextFrame }) => {
    const state = () => [phone.live(), phone.wakeLocks, video.srcObject !== null];
    await lens.start(video);
    await nextFrame();
    const running = state();
    lens.stop();
    await phone.until(() => phone.wakeLocks === 0);
    return [running, state()];
  });
  assert.deepEqual(states, [
    [["main"], 1, true],
    [[], 0, false],
  ]);
});

test("a wake lock that was refused is asked for again at a tap, once", async (t) => {
  const scanner = await openScanner(t);
  const locks = await scanner.evaluate(async ({ lens, video, nextFrame }) => {
    const { request } = navigator.wakeLock;
    navigator.wakeLock.request = () => Promise.reject(new DOMException("", "NotAllowedError"));
    await lens.start(video);
    const refused = phone.wakeLocks;
    navigator.wakeLock.request = request;
    for (const _ of [1, 2]) document.dispatchEvent(new Event("pointerup"));
    await nextFrame();
    return [refused, phone.wakeLocks];
  });
  assert.deepEqual(locks, [0, 1]);
});

test("stop before the user has answered releases the camera when it comes", async (t) => {
  const scanner = await openScanner(t);
  const outcome = await scanner.evaluate(async ({ lens, video }) => {
    let allow = () => {};
    phone.answered = new Promise((resolve) => (allow = () => resolve(true)));
    const starting = lens.start(video);
    lens.stop();
    allow();
    await starting;
    return [phone.tracks.map((track) => track.readyState), phone.wakeLocks, video.srcObject];
  });
  assert.deepEqual(outcome, [["ended"], 0, null]);
});

test("starting again before the first start is done leaves one camera on", async (t) => {
  const scanner = await openScanner(t);
  const live = await scanner.evaluate(async ({ lens, video, nextFrame }) => {
    await Promise.all([lens.start(video), lens.start(video)]);
    await nextFrame();
    return phone.live();
  });
  assert.deepEqual(live, ["main"]);
});

test("a stream that the caller opened is scanned, and left running", async (t) => {
  const scanner = await openScanner(t);
  const outcome = await scanner.evaluate(async ({ lens, video, nextFrame }) => {
    const camera = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
    video.srcObject = new MediaStream(camera.getVideoTracks());
    await lens.start(video);
    await nextFrame();
    lens.close();
    return [phone.tracks.length, phone.live(), video.srcObject !== null];
  });
  assert.deepEqual(outcome, [1, ["main"], true]);
});

test("a hidden page rests with its camera off, and scans again when shown", async (t) => {
  const scanner = await openScanner(t);
  const outcome = await scanner.evaluate(async ({ lens, video, seen, nextFrame }) => {
    await lens.start(video);
    await nextFrame();
    phone.hide(true);
    const framesInFlight = 2;
    const atMost = seen.frames + framesInFlight;
    await new Promise((resolve) => setTimeout(resolve, 500));
    const hidden = [phone.live(), phone.wakeLocks, seen.frames <= atMost];
    phone.hide(false);
    await nextFrame(atMost);
    return { hidden, shown: [phone.live(), phone.wakeLocks] };
  });
  assert.deepEqual(outcome, { hidden: [[], 0, true], shown: [["main"], 1] });
});

test("an ended track is reopened, also when the camera is busy at first", async (t) => {
  const scanner = await openScanner(t);
  const outcome = await scanner.evaluate(async ({ lens, video, seen, nextFrame }) => {
    await lens.start(video);
    phone.refusals = ["NotReadableError"];
    phone.unplug();
    await phone.until(() => phone.live().length);
    await nextFrame();
    return [seen.errors, phone.live()];
  });
  assert.deepEqual(outcome, [["NotReadableError"], ["main"]]);
});

test("stop while waiting to reopen keeps the camera off", async (t) => {
  const scanner = await openScanner(t);
  const opened = await scanner.evaluate(async ({ lens, video }) => {
    await lens.start(video);
    phone.unplug();
    lens.stop();
    phone.hide(false);
    await new Promise((resolve) => setTimeout(resolve, 500));
    return phone.tracks.length;
  });
  assert.equal(opened, 1);
});

test("a refused, missing or insecure camera gets a plain message", async (t) => {
  const scanner = await openScanner(t);
  const messages = await scanner.evaluate(async ({ lens, video }) => {
    const attempt = () => lens.start(video).catch(({ name, message }) => `${name}: ${message}`);
    phone.refusals = ["NotAllowedError", "NotFoundError"];
    const messages = [await attempt(), await attempt()];
    Object.defineProperty(navigator, "mediaDevices", { value: undefined });
    Object.defineProperty(window, "isSecureContext", { value: false });
    return [...messages, await attempt()].join("\n");
  });
  assert.match(messages, /^NotAllowedError: .*refused.*\nNotFoundError: No camera.*\nSecurityError: .*HTTPS/);
});
