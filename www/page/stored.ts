/** A versioned value in `localStorage` that is never overwritten unless it was understood. */

export class Stored<Value> {
  readonly #key: string;
  readonly #version: number;
  readonly #parse: (data: unknown) => Value;
  readonly #warn: (message: string) => void;
  /** What `localStorage` held when `#value` was last in step with it. */
  #text: string | null = null;
  #value: Value;
  #isForeign = false;
  #hasWarned = false;

  /** `parse` checks stored data, and throws if it is not a `Value`. `warn` hears once that saving fails. */
  constructor(
    name: string,
    format: { version: number; empty: Value; parse(data: unknown): Value },
    warn: (message: string) => void,
  ) {
    this.#key = `shaderlens.${name}`;
    this.#version = format.version;
    this.#parse = format.parse;
    this.#value = format.empty;
    this.#warn = warn;
  }

  /** The value, with what other tabs have saved since. */
  get value(): Value {
    try {
      const text = localStorage.getItem(this.#key);
      if (text !== null && text !== this.#text) {
        this.#text = text;
        this.#isForeign = true;
        const { version, data } = JSON.parse(text) as { version: unknown; data: unknown };
        if (version === this.#version) this.#value = this.#parse(data);
        this.#isForeign = version !== this.#version;
      }
    } catch {
      // Storage is blocked or its data is damaged. The setter says so when it matters.
    }
    if (this.#isForeign)
      this.#warnOnce("Saved data is damaged or from a newer version, and is left untouched.");
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    if (this.#isForeign) return;
    try {
      const text = JSON.stringify({ version: this.#version, data: value });
      localStorage.setItem(this.#key, text);
      this.#text = text;
    } catch {
      this.#warnOnce("This browser's storage is full or blocked.");
    }
  }

  #warnOnce(cause: string): void {
    if (this.#hasWarned) return;
    this.#hasWarned = true;
    this.#warn(`${cause} Changes last only until you leave this page, so export what you need.`);
  }
}
