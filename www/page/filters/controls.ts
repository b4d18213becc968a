/** A control for each kind of parameter. Values are kept as they are written in a chain. */
import type { Parameter } from "../../lib/filters.js";
import { field, h } from "../dom.js";

type OnInput = (value: string) => void;

/** Stops along a slider. They crowd at the low end, where most ranges are of most use. */
const STOPS = 200;

/** Rounds a slider's value to one that `kind` allows. */
const ROUND = {
  number: (value: number) => Number(value.toPrecision(2)),
  whole: Math.round,
  odd: (value: number) => (value < 0.5 ? 0 : 2 * Math.floor(value / 2) + 1),
};

function slider(kind: keyof typeof ROUND, range: [number, number], value: string, onInput: OnInput): Node[] {
  // The ends come as 32-bit floats, in which 0.1 is 0.10000000149.
  const [min, max] = range.map((end) => Number(end.toPrecision(6))) as typeof range;
  const curve = min < 0 || max <= 1 || (kind === "whole" && max <= 255) ? 1 : 2;
  const steps = kind === "number" || curve > 1 ? STOPS : max - min;
  const stop = steps * ((Number(value) - min) / (max - min)) ** (1 / curve);
  const input = h("input", { type: "range", className: "grow", max: `${steps}`, ariaValueText: value });
  input.valueAsNumber = stop;
  const shown = h("span", { className: "value mono" }, value);
  input.oninput = () => {
    const exact = min + (max - min) * (input.valueAsNumber / steps) ** curve;
    const text = `${Math.min(max, Math.max(min, ROUND[kind](exact)))}`;
    input.ariaValueText = shown.textContent = text;
    onInput(text);
  };
  return [input, shown];
}

function inputFor({ allowed }: Parameter, value: string, onInput: OnInput): HTMLElement {
  const report = (event: Event) => onInput((event.target as HTMLInputElement).value);
  const typed = { className: "mono", value, spellcheck: false, autocapitalize: "off", oninput: report };
  switch (allowed.kind) {
    case "number":
    case "whole":
    case "odd":
      return h("span", { className: "row" }, ...slider(allowed.kind, allowed.values, value, onInput));
    case "choice": {
      const options = allowed.values.map((word) => h("option", { selected: word === value }, word));
      return h("select", { onchange: report }, ...options);
    }
    case "color":
      return h("input", { type: "color", value, oninput: report });
    case "wgsl":
      return h("textarea", { ...typed, rows: 6 });
    default:
      return h("input", typed);
  }
}

export function control(parameter: Parameter, value: string, onInput: OnInput): HTMLElement {
  const label = field(parameter.name.replaceAll("_", " "), inputFor(parameter, value, onInput));
  label.title = parameter.doc.replaceAll("`", "");
  return label;
}
