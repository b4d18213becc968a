/** Edits a chain as cards with controls, or as text. Both come from the operators' declarations. */
import { writeStep } from "../../lib/filters/chain.js";
import type { Filters } from "../../lib/filters.js";
import { h, iconButton } from "../dom.js";
import { control } from "./controls.js";

type Step = Awaited<ReturnType<Filters["parse"]>>[number];

const titleOf = (name: string) => name.replaceAll("_", " ");

export class Editor {
  readonly element: HTMLElement;
  readonly #filters: Filters;
  readonly #onChange: (text: string) => void;
  readonly #onRefusal: (error: unknown) => void;
  readonly #cards = h("ol", { className: "stack steps" });
  readonly #text = h("textarea", { className: "mono", ariaLabel: "The chain as text", spellcheck: false });
  #steps: Step[] = [];

  constructor(filters: Filters, onChange: (text: string) => void, onRefusal: (error: unknown) => void) {
    this.#filters = filters;
    this.#onChange = onChange;
    this.#onRefusal = onRefusal;
    this.#text.autocapitalize = "off";
    this.#text.onchange = () => this.load(this.#text.value);
    this.element = h("div", { className: "stack" }, this.#cards, this.#picker(), this.#text);
  }

  /** Replaces the chain. Text that is refused stays in its box, to be mended. */
  async load(text: string): Promise<void> {
    this.#text.value = text;
    await this.#filters.parse(text).then((steps) => this.#arrange(steps), this.#onRefusal);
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
      this.#arrange([...this.#steps, { operator: picker.value, parameters: {} }]);
      picker.value = "";
    };
    return picker;
  }

  #arrange(steps: Step[]): void {
    this.#steps = steps;
    this.#cards.replaceChildren(...steps.map((step, index) => this.#card(step, index)));
    this.#publish();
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
      index > 0 && h("button", { className: "icon", ariaLabel: `Move ${title} up`, onclick: moveUp }, "↑"),
      iconButton("close", `Remove ${title}`, () => this.#arrange(others)),
    );
    const controls = parameters.map((parameter) =>
      control(parameter, step.parameters[parameter.name] ?? parameter.default, (value) => {
        step.parameters[parameter.name] = value;
        this.#publish();
      }),
    );
    return h("li", {}, header, ...controls);
  }

  #publish(): void {
    this.#text.value = this.#steps
      .map(({ operator, parameters }) => writeStep(operator, parameters))
      .join(" | ");
    this.#onChange(this.#text.value);
  }
}
