/** The keys on the screen, for any number of fingers, and the computer keys that play them. */
import { isTyping } from "../dom.js";
import { nameOf } from "./pitch.js";
import type { Player } from "./player.js";

/** By position, so that they form a piano on any layout: the home row is white and the row above black. */
const COMPUTER_KEYS = "A W S E D F T G Y H U J K O L P".split(" ").map((letter) => `Key${letter}`);
const OCTAVE_KEYS: Record<string, number> = { KeyZ: -1, KeyX: 1 };
const ARROW_KEYS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
/** C to the E above the octave: ten white keys, each a fingertip wide on a phone. */
const KEY_COUNT = 17;
const LOWEST_C = { least: 24, most: 96, first: 60 };

export class Keyboard {
  readonly #player: Player;
  readonly #keys: HTMLButtonElement[];
  #lowest = LOWEST_C.first;

  constructor(element: HTMLElement, player: Player) {
    this.#player = player;
    this.#keys = Array.from({ length: KEY_COUNT }, () => document.createElement("button"));
    element.append(...this.#keys);
    this.#draw();
    player.addEventListener("change", () => this.#draw());
    this.#listenToFingers(element);
    this.#listenToComputer(element);
    this.#shareOneTabStop(element);
  }

  get lowest(): number {
    return this.#lowest;
  }

  shiftOctave(octaves: number): void {
    this.#lowest = Math.max(LOWEST_C.least, Math.min(LOWEST_C.most, this.#lowest + 12 * octaves));
    this.#draw();
  }

  #draw(): void {
    const sounding = this.#player.keys;
    this.#keys.forEach((button, index) => {
      const name = nameOf(this.#lowest + index);
      button.className = name.includes("♯") ? "black" : "white";
      button.textContent = index % 12 === 0 ? name : "";
      button.setAttribute("aria-label", name);
      button.setAttribute("aria-pressed", String(sounding.has(this.#lowest + index)));
    });
  }

  #indexOf(target: EventTarget | null): number {
    return this.#keys.indexOf(target as HTMLButtonElement);
  }

  /** Tab passes the keys in one step, and the arrows move among them. */
  #shareOneTabStop(element: HTMLElement): void {
    const stopAt = (stop?: EventTarget | null) => {
      for (const key of this.#keys) key.tabIndex = key === stop ? 0 : -1;
    };
    stopAt(this.#keys[0]);
    element.addEventListener("focusin", ({ target }) => stopAt(target));
    element.addEventListener("keydown", (event) => {
      const step = ARROW_KEYS[event.code];
      if (!step) return;
      event.preventDefault();
      this.#keys[this.#indexOf(event.target) + step]?.focus();
    });
  }

  #listenToFingers(element: HTMLElement): void {
    const slide = ({ pointerId, clientX, clientY }: PointerEvent) => {
      const index = this.#indexOf(document.elementFromPoint(clientX, clientY));
      if (index < 0) this.#player.lift(`pointer ${pointerId}`);
      else this.#player.press(`pointer ${pointerId}`, this.#lowest + index);
    };
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      slide(event);
    });
    element.addEventListener(
      "pointermove",
      (event) => element.hasPointerCapture(event.pointerId) && slide(event),
    );
    for (const end of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
      element.addEventListener(end, ({ pointerId }) => this.#player.lift(`pointer ${pointerId}`));
    }
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  #listenToComputer(element: HTMLElement): void {
    window.addEventListener("keydown", (event) => {
      const { code, target } = event;
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (isTyping() || isShortcut || element.offsetParent === null) return;
      const index =
        code === "Space" || code === "Enter" ? this.#indexOf(target) : COMPUTER_KEYS.indexOf(code);
      const octaves = OCTAVE_KEYS[code];
      if (index < 0 && !octaves) return;
      // Otherwise a letter would also pick from the list of patches, if that has the focus.
      event.preventDefault();
      if (event.repeat) return;
      if (octaves) this.shiftOctave(octaves);
      else this.#player.press(`computer ${code}`, this.#lowest + index);
    });
    window.addEventListener("keyup", ({ code }) => this.#player.lift(`computer ${code}`));
    // A key that comes up in another window sends no event here.
    window.addEventListener("blur", () => this.#player.liftAll("computer"));
  }
}
