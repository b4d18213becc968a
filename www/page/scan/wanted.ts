/** The codes that someone is looking for, as pasted from a list or a spreadsheet. */
import type { Barcode } from "../../lib/index.js";

/** An EAN or UPC matches with or without its leading zeros, and with the spaces that are printed in it. */
function asGtin(text: string): string | undefined {
  const digits = text.replace(/[ -]/g, "");
  return /^\d{7,14}$/.test(digits) ? digits.padStart(14, "0") : undefined;
}

export class Wanted {
  /** One for each line or spreadsheet cell, and for each number in a line of several. */
  readonly codes: string[];
  readonly #byText: Set<string>;
  readonly #byGtin: Map<string | undefined, string>;

  constructor(pasted: string) {
    const cells = pasted.split(/[\r\n\t]+/).map((cell) =>
      cell
        .trim()
        .replace(/^"(.*)"$/, "$1")
        .replace(/^'/, ""),
    );
    const split = (cell: string) => {
      const parts = cell.split(/[\s,;]+/).filter(Boolean);
      return parts.every((part) => /^\d{8,}$/.test(part)) ? parts : [cell];
    };
    this.#byText = new Set(cells.flatMap(split).filter(Boolean));
    this.codes = [...this.#byText];
    this.#byGtin = new Map(this.codes.map((code) => [asGtin(code), code]));
    this.#byGtin.delete(undefined);
  }

  /** The wanted code that `barcode` is, as it was pasted. */
  match({ text, gtin }: Pick<Barcode, "text" | "gtin">): string | undefined {
    return this.#byText.has(text.trim()) ? text.trim() : this.#byGtin.get(gtin);
  }
}
