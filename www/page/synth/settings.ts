/** What the page remembers about sound. */
import { numberWithin, parseBoolean, parseText, setting } from "../stored.js";

export const muted = setting("muted", false, Boolean);
/** The slider's position. */
export const volume = setting("volume", 1, numberWithin(0, 1));
/** Whether unread codes make the aiming tone. */
export const aimingTone = setting("aiming-tone", true, parseBoolean);
/** Opened on a first visit, and when the patch that was open is gone. */
export const DEFAULT_PATCH = "fm";
/** The name of the patch that was last in the editor. */
export const openPatch = setting("open-patch", DEFAULT_PATCH, parseText);
