/** The scanner's sounds, behind the page's sound button. */
import { byId, messageOf } from "../dom.js";
import { Stored } from "../stored.js";
import { CameraSound } from "../synth/camera-sound.js";
import { speaker } from "../synth/speaker.js";
import { BACKEND } from "./backend.js";

export function addSound(say: (message: string) => void): CameraSound {
  speaker.backend = BACKEND === "cpu" ? "auto" : BACKEND;
  const sound = new CameraSound();
  const toggle = byId("sound", HTMLButtonElement);
  const muted = new Stored("muted", { version: 1, empty: false, parse: Boolean }, () => {});
  const apply = () => {
    sound.muted = muted.value;
    toggle.ariaPressed = String(!sound.muted);
  };
  toggle.onclick = () => {
    muted.value = !sound.muted;
    apply();
  };
  apply();

  // Browsers start sound only in a tap, and every way to begin scanning is a button on the stage.
  byId("stage", HTMLElement).addEventListener("click", ({ target }) => {
    if (sound.muted || !(target instanceof Element && target.closest("button"))) return;
    sound.start().catch((error) => say(`No sound: ${messageOf(error)}`));
  });
  return sound;
}
