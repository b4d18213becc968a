/** Edits a chain as cards with controls, or as text. Both come from the operators' declarations. */
import type { Filters } from "../../lib/filters.js";
import { bind } from "../bind.js";
import { button, h, iconButton } from "../dom.js";
import { ignoreRepeatedTap } from "../shell/double-tap.js";
import { type Chain, type Step, textOf } from "./chain.js";
import { control } from "./controls.js";

const titleOf = (name: string) => name.replaceAll("_", " ");

export class Editor {
  /** The cards, and the menu that adds one. */
  readonly element: HTMLElement;
  readonly textRow: HTMLElement;
  readonly #filters: Filters;
  readonly #chain: Chain;
  readonly #cards = h("ol", { className: "stack steps" });
  readonly #adder: HTMLSelectElement;
  #steps: Step[] = [];

  /**
   * @param onRead is given each text that proves to be a chain
   * @param onOutcome is given the fault of each text, or none
   */
  constructor(
    filters: Filters,
    chain: Chain,
    onRead: (text: string) => void,
    onOutcome: (error?: unknown) => void,
  ) {
    [this.#filters, this.#chain] = [filters, chain];
    this.#adder = this.#picker();
    const box = h("textarea", { className: "mono", ariaLabel: "The chain as text", spellcheck: false });
    box.autocapitalize = "off";
    const undo = button("Undo", () => chain.undo());
    chain.followUndo((isPossible) => undo.toggleAttribute("disabled", !isPossible));
    this.textRow = h("div", { className: "row chain-text" }, bind(box, chain.text), undo);
    this.element = h("div", { className: "stack" }, this.#cards, this.#adder);

    // Undo takes back all that was done to one control. This must hear of a change before the control does.
    let edited: EventTarget | null = null;
    const beforeEdit = ({ target }: Event) => {
      if (target !== edited && target !== this.#adder) chain.remember();
      edited = target;
    };
    for (const part of [this.element, this.textRow]) {
      part.addEventListener("input", beforeEdit, { capture: true });
      part.addEventListener("focusout", () => {
        edited = null;
      });
    }

    chain.text.follow(async (text) => {
      const drafted = chain.draftOf(text);
      if (drafted) this.#show(drafted);
      const [outcome] = await Promise.allSettled([filters.parse(text)]);
      if (text !== chain.text.value) return;
      const isRead = outcome.status === "fulfilled";
      this.#cards.inert = !isRead && !drafted;
      onOutcome(isRead ? undefined : outcome.reason);
      if (isRead) this.#show(drafted ?? outcome.value);
      if (isRead) onRead(text);
    });
  }

  #picker(): HTMLSelectElement {
    const picker = h(
      "select",
      { ariaLabel: "Add an operator" },
      h("option", { value: "" }, "Add an operator…"),
    );
    const { operators } = this.#filters;
    for (const label of new Set(operators.map(({ group }) => group))) {
      const members = operators.filter(({ group }) => group === label);
      picker.append(
        h("optgroup", { label }, ...members.map(({ name }) => h("option", { value: name }, titleOf(name)))),
      );
    }
    picker.onchange = () => {
      const step = { operator: picker.value, parameters: {} };
      if (this.#cards.inert) this.#chain.replace(`${this.#chain.text.value} | ${textOf([step])}`);
      else this.#arrange([...this.#steps, step]);
      picker.value = "";
    };
    return picker;
  }

  #arrange(steps: Step[]): void {
    const hadFocus = this.#cards.querySelector(":focus-visible");
    ignoreRepeatedTap();
    this.#chain.remember();
    this.#chain.draft(steps);
    if (hadFocus) this.#adder.focus();
  }

  /** Cards that show these steps already are left alone, with their focus and caret. */
  #show(steps: Step[]): void {
    if (textOf(steps) === textOf(this.#steps)) return;
    this.#steps = structuredClone(steps);
    this.#cards.replaceChildren(...this.#steps.map((step, index) => this.#card(step, index)));
  }

  #card(step: Step, index: number): HTMLElement {
    const { doc = "", parameters = [] } =
      this.#filters.operators.find(({ name }) => name === step.operator) ?? {};
    const title = titleOf(step.operator);
    const others = this.#steps.filter((other) => other !== step);
    const moveUp = () => this.#arrange([...others.slice(0, index - 1), step, ...others.slice(index - 1)]);
    const header = h(
      "div",
      { className: "row" },
      h(
        "div",
        { className: "grow" },
        h("h3", {}, title),
        h("p", { className: "hint" }, doc.replaceAll("`", "")),
      ),
      index > 0 && iconButton("up", `Move ${title} up`, moveUp),
      iconButton("close", `Remove ${title}`, () => this.#arrange(others)),
    );
    const controls = parameters.map((parameter) =>
      control(parameter, step.parameters[parameter.name] ?? parameter.default, (value) => {
        step.parameters[parameter.name] = value;
        this.#chain.draft(this.#steps);
      }),
    );
    return h("li", {}, header, ...controls);
  }
}
