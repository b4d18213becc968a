/** What the Scan tab does with the codes that come into sight. */
import type { Barcode, Point, Result } from "../../lib/index.js";
import { h, icon } from "../dom.js";
import type { Shell } from "../panel.js";
import { Stored } from "../stored.js";
import { CodeList } from "./list.js";
import { ListView, plural } from "./list-view.js";
import { formatName, visible } from "./payload.js";
import { Wanted } from "./wanted.js";

export interface Mode {
  readonly element: HTMLElement;
  /** Those of a result's codes that this mode is after. Each is taken once while it stays in sight. */
  pick(result: Result): Barcode[];
  /** Acts on picked codes, and returns what a screen reader should say. */
  take(codes: Barcode[]): string;
  /** Whether a code is drawn in full colour; without this, all are. */
  lightsUp?(code: Barcode, result: Result): boolean;
}

export function contains({ corners }: Barcode, [x, y]: Point): boolean {
  const sides = corners.map(([x0, y0], index) => {
    const [x1, y1] = corners[(index + 1) % 4] ?? [x0, y0];
    return Math.sign((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0));
  });
  return !(sides.includes(1) && sides.includes(-1));
}

function listing(list: CodeList, view: ListView, shell: Shell): Pick<Mode, "element" | "take"> {
  const take = (codes: Barcode[]) => {
    shell.sound.chime(list.add(codes) ? "new" : "repeated");
    view.render();
    const [only] = codes;
    return only && codes.length === 1
      ? `${formatName(only.format)}: ${visible(only.text)}`
      : plural(codes.length, "code");
  };
  return { element: view.element, take };
}

/** Every code, or only the one in the middle of the picture. Both fill one list. */
export function scanModes(shell: Shell): { all: Mode; aim: Mode } {
  const list = new CodeList("scans", shell.say);
  const empty = "Codes that you scan are listed here, and stay on this device.";
  const shared = listing(list, new ListView(list, shell, { name: "scans", empty }), shell);
  const isAimedAt = (code: Barcode, { width, height }: Result) => contains(code, [width / 2, height / 2]);
  return {
    all: { ...shared, pick: ({ barcodes }) => barcodes },
    aim: {
      ...shared,
      pick: (result) => result.barcodes.filter((code) => isAimedAt(code, result)),
      lightsUp: isAimedAt,
    },
  };
}

export function countMode(shell: Shell): Mode {
  const list = new CodeList("counts", shell.say);
  const empty = "Pan along a shelf. Each product counts once, even when you pan back over it.";
  const view = new ListView(list, shell, {
    name: "counts",
    empty,
    restart: () => shell.restartCount(),
  });
  // In video the lens says what counts, through `Result.counted`.
  return {
    ...listing(list, view, shell),
    pick: ({ barcodes }) => barcodes.filter((code) => code.trackId === undefined),
  };
}

export function findMode(shell: Shell, onChange: () => void): Mode {
  const parse = (data: unknown) => {
    if (typeof data !== "string") throw new TypeError("not text");
    return data;
  };
  const stored = new Stored("wanted", { version: 1, empty: "", parse }, shell.say);
  const found = new Set<string>();
  let wanted = new Wanted(stored.value);

  const placeholder = "Paste the codes to look for, one on each line";
  const input = h("textarea", {
    rows: 2,
    placeholder,
    ariaLabel: "Wanted codes",
    spellcheck: false,
    value: stored.value,
  });
  const [summary, rows] = [h("p", { className: "hint" }), h("ul", { className: "codes" })];
  const render = () => {
    const hits = wanted.codes.filter((code) => found.has(code));
    summary.textContent = wanted.codes.length ? `${hits.length} of ${wanted.codes.length} found` : "";
    rows.replaceChildren(
      ...hits.map((code) => h("li", { className: "found" }, icon("check"), h("bdi", {}, visible(code)))),
    );
  };
  input.oninput = () => {
    stored.value = input.value;
    wanted = new Wanted(input.value);
    render();
    onChange();
  };
  render();

  const lightsUp = (code: Barcode) => wanted.match(code) !== undefined;
  return {
    element: h("div", { className: "stack" }, input, summary, rows),
    pick: ({ barcodes }) => barcodes.filter(lightsUp),
    lightsUp,
    take(codes) {
      const hits = codes.flatMap((code) => wanted.match(code) ?? []);
      for (const hit of hits) found.add(hit);
      shell.sound.chime("wanted");
      navigator.vibrate?.(80);
      render();
      return `Found ${visible(hits.join(", "))}`;
    },
  };
}
