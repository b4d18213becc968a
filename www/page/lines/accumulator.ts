/** The glowing TS space, with a ring on the chosen line's peak. */
import type { Line, Point } from "../../lib/index.js";
import { h } from "../dom.js";

export class Accumulator {
  readonly #canvas = h("canvas", { role: "img", ariaLabel: "Votes in T and S space" });
  readonly #ring = h("span", { className: "ring", hidden: true });
  readonly element = h(
    "figure",
    { className: "accumulator" },
    this.#canvas,
    h("figcaption", { ariaHidden: "true" }, ...["−y", "T", "x", "S", "y"].map((name) => h("span", {}, name))),
    this.#ring,
  );

  /** `onTap` is given the distance from the finger to any line's peak, in CSS pixels. */
  constructor(onTap: (distance: (line: Line) => number) => void) {
    this.element.onclick = ({ clientX, clientY }) => {
      const { x, y, width, height } = this.#canvas.getBoundingClientRect();
      onTap(({ peak: [u, v] }) => Math.hypot(x + u * width - clientX, y + v * height - clientY));
    };
  }

  show(votes: ImageBitmap): void {
    this.#canvas.width = votes.width;
    this.#canvas.height = votes.height;
    this.#canvas.getContext("2d")?.drawImage(votes, 0, 0);
  }

  mark(peak: Point | undefined): void {
    this.#ring.hidden = !peak;
    if (peak) Object.assign(this.#ring.style, { left: `${100 * peak[0]}%`, top: `${100 * peak[1]}%` });
  }
}
