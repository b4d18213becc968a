/** What the page's tests do with their hands, and a camera that they steer. */
import { readFileSync } from "node:fs";

/** @typedef {import("playwright-core").Page} Page */

/** Waits for a list of `count` codes, and returns their texts. @param {Page} page @param {number} count */
export async function listed(page, count) {
  await page.waitForFunction((n) => document.querySelectorAll(".codes bdi").length === n, count);
  return (await page.locator(".codes bdi").allTextContents()).sort();
}

/** @param {Page} page @param {string} name */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
/** @param {Page} page @param {string} name */
export const mode = (page, name) => page.getByRole("radio", { name }).check();
/** @param {Page} page @param {string} name */
export const tab = (page, name) => page.getByRole("tab", { name }).click();
/** @param {Page} page @param {string | RegExp} text */
export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** Presses Clear with no pointer, so that the next tap there is not taken for half of a double tap. @param {Page} page */
export const clear = (page) =>
  page.getByRole("button", { name: "Clear", exact: true }).dispatchEvent("click");

/** The file that a button saves. @param {Page} page @param {string} name */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

/** @param {Page} page @param {"CSV" | "JSON"} format */
export const exported = async (page, format) => (await saved(page, format)).toString();

/**
 * For `openPage`'s `mock`: an upright camera before `shelves.png`. `hand.panTo(x)` moves a little once
 * the last step has been searched, so a busy machine sees the same film. `hand.revoke()` takes the permission away.
 */
export function mockHand() {
  const STEP_PX = 30;
  // Steps that wait for fewer results reach the lens in bunches, which a count takes for a jerk.
  const FRAMES_UNDER_WAY = 3;
  const canvas = Object.assign(document.createElement("canvas"), { width: 480, height: 960 });
  const shelves = new Image();
  let [track, isRevoked, onFrame] = [undefined, false, () => {}];
  const frame = () =>
    new Promise((resolve) => {
      onFrame = resolve;
    });
  const hand = {
    x: 0,
    async panTo(x) {
      while (hand.x !== x) {
        hand.x += Math.max(-STEP_PX, Math.min(STEP_PX, x - hand.x));
        for (let shown = 0; shown < FRAMES_UNDER_WAY; shown++) {
          draw();
          await frame();
        }
      }
      for (let rest = 0; rest < 4; rest++) await frame();
    },
    revoke() {
      isRevoked = true;
      track.stop();
      track.dispatchEvent(new Event("ended"));
    },
  };
  const draw = () => track?.readyState === "live" && canvas.getContext("2d").drawImage(shelves, -hand.x, 0);
  setInterval(draw, 50);
  navigator.mediaDevices.getUserMedia = async () => {
    if (isRevoked) throw new DOMException("", "NotAllowedError");
    await Object.assign(shelves, { src: "/fixtures/page/shelves.png" }).decode();
    canvas.getContext("2d");
    const stream = canvas.captureStream();
    [track] = stream.getVideoTracks();
    track.getSettings = () => ({ deviceId: "back" });
    return stream;
  };
  const { dispatchEvent } = EventTarget.prototype;
  EventTarget.prototype.dispatchEvent = function (event) {
    if (event.type === "frame") onFrame();
    return dispatchEvent.call(this, event);
  };
  Object.assign(window, { hand });
}
