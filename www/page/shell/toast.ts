/** Short messages over the picture. */
import { button, byId, h } from "../dom.js";

/** A base time, and more for each character to be read. */
const SHOWN_MS = { base: 3000, perCharacter: 60, forAction: 5000 };
let timer: ReturnType<typeof setTimeout> | undefined;

export function say(message: string, action?: { label: string; run(): void }): void {
  const toast = byId("toast", HTMLElement);
  const hide = () => toast.replaceChildren();
  toast.replaceChildren(h("span", {}, message));
  if (action) {
    const act = () => {
      hide();
      action.run();
    };
    toast.append(button(action.label, act, "plain"));
  }
  clearTimeout(timer);
  timer = setTimeout(
    hide,
    SHOWN_MS.base + SHOWN_MS.perCharacter * message.length + (action ? SHOWN_MS.forAction : 0),
  );
}
