/** The chain being edited, and the way back. All of it outlasts a reload, even while it is half typed. */
import { writeStep } from "../../lib/filters/chain.js";
import { listOf, parseText, type Stored, setting } from "../stored.js";

export interface Step {
  operator: string;
  parameters: Record<string, string>;
}

const UNDO_STEPS = 30;

export function textOf(steps: Step[]): string {
  return steps.map(({ operator, parameters }) => writeStep(operator, parameters)).join(" | ");
}

function parseStep(data: unknown): Step {
  const { operator, parameters } = data as Step;
  for (const text of [operator, ...Object.values(parameters)]) parseText(text);
  return { operator, parameters };
}

export class Chain {
  /** What the text box shows, and what is run and saved as a picture. */
  readonly text: Stored<string>;
  /** The cards as last edited. A half-typed parameter makes text that cannot be read back into cards. */
  readonly #cards = setting("filterCards", [], listOf(parseStep));
  /** Earlier texts, the latest last. */
  readonly #history = setting("filterHistory", [], listOf(parseText));
  readonly #presets: string[];

  constructor(first: string, presets: string[]) {
    this.text = setting("filters", first, parseText);
    this.#presets = presets;
  }

  /** Makes the present text the one that `undo` brings back. Trying presets pushes no chain of the user's out. */
  remember(): void {
    const text = this.text.value;
    const isKept = (older: string) => older !== text && !this.#presets.includes(older);
    this.#history.update((history) => [...history.filter(isKept), text].slice(-UNDO_STEPS));
  }

  replace(text: string): void {
    if (text === this.text.value) return;
    if (!this.#presets.includes(this.text.value) || this.#history.value.length === 0) this.remember();
    this.text.value = text;
  }

  undo(): void {
    const history = this.#history.value;
    this.#history.value = history.slice(0, -1);
    this.text.value = history.at(-1) ?? this.text.value;
  }

  followUndo(apply: (isPossible: boolean) => void): void {
    this.#history.follow((history) => apply(history.length > 0));
  }

  /** Takes the chain from its cards. */
  draft(steps: Step[]): void {
    this.#cards.value = structuredClone(steps);
    this.text.value = textOf(steps);
  }

  /** The cards that wrote `text`, if any did. */
  draftOf(text: string): Step[] | undefined {
    return textOf(this.#cards.value) === text ? this.#cards.value : undefined;
  }
}
