/** A text area with line numbers, and a place for the compiler's error. */
import { PatchError } from "../../lib/synth.js";
import { h, messageOf } from "../dom.js";

export class CodeBox {
  readonly text = h("textarea", {
    ariaLabel: "Patch source",
    wrap: "off",
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
  });
  readonly #numbers = h("pre", { ariaHidden: "true" });
  readonly #error = h("p", { className: "error mono", role: "status" });
  readonly element = h(
    "div",
    { className: "stack" },
    h("div", { className: "code mono" }, this.#numbers, this.text),
    this.#error,
  );

  constructor() {
    this.text.setAttribute("autocorrect", "off");
    this.text.addEventListener("input", () => this.#number());
    this.text.addEventListener("scroll", () => this.#numbers.scrollTo(0, this.text.scrollTop));
  }

  show(source: string): void {
    this.text.value = source;
    this.showError();
  }

  /** Without an `error`, clears the last one. */
  showError(error?: unknown): void {
    const line = error instanceof PatchError ? error.line : undefined;
    this.#error.textContent = error ? `${line ? `Line ${line}: ` : ""}${messageOf(error)}` : "";
    this.text.ariaInvalid = String(Boolean(error));
    this.#number(line);
  }

  #number(faulty?: number): void {
    const numbers = this.text.value.split("\n").map((_, index) => `${index + 1}\n`);
    const at = faulty ? faulty - 1 : numbers.length;
    const mark = h("mark", {}, numbers[at]);
    this.#numbers.replaceChildren(numbers.slice(0, at).join(""), mark, numbers.slice(at + 1).join(""));
    this.#numbers.scrollTo(0, this.text.scrollTop);
  }
}
