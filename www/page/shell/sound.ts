/** The camera's sounds, and the button that mutes the whole page. */
import { byId } from "../dom.js";
import { explain } from "../problem.js";
import { CameraSound } from "../synth/camera-sound.js";
import { muted } from "../synth/settings.js";
import { speaker } from "../synth/speaker.js";
import { GPU_BACKEND } from "./backend.js";

export function addSound(say: (message: string) => void): CameraSound {
  speaker.backend = GPU_BACKEND;
  const video = byId("video", HTMLVideoElement);
  const sound = new CameraSound(
    () => video.classList.contains("mirrored"),
    (error) => say(`No tones. ${explain(error)}`),
  );
  const toggle = byId("sound", HTMLButtonElement);
  toggle.onclick = () => muted.update((isMuted) => !isMuted);
  muted.follow((isMuted) => {
    toggle.ariaPressed = String(!isMuted);
  });

  // Browsers start sound only in a tap, and every way to begin scanning is a button on the stage.
  byId("stage", HTMLElement).addEventListener("click", ({ target }) => {
    if (!muted.value && target instanceof Element && target.closest("button")) speaker.unlock();
  });
  return sound;
}
