/** A `CodeList` on screen, with its totals and export. */
import { button, download, h, iconButton } from "../dom.js";
import { copyText } from "../shell/clipboard.js";
import { ignoreRepeatedTap } from "../shell/double-tap.js";
import { type Action, isOffered, say } from "../shell/toast.js";
import { toCsv, toJson } from "./export.js";
import { type CodeList, type Entry, keyOf } from "./list.js";
import { plural } from "./payload.js";
import { CodeRow } from "./row.js";
import { stepper } from "./stepper.js";

/** More rows than this wait behind a button, so that a long list does not slow the camera. */
const PAGE_ROWS = 100;

export interface ListStyle {
  /** Names the exported files. */
  name: string;
  empty: string;
  /** Makes it a tally, whose counts can be corrected. Clearing one cannot be undone, so it asks first. */
  isTally?: boolean;
  onClear(): void;
  /** Is called before the list is exported. */
  onExport?(): void;
}

interface Row {
  view: CodeRow;
  show(count: number): void;
}

export class ListView {
  readonly element: HTMLElement;
  readonly #list: CodeList;
  readonly #style: ListStyle;
  readonly #summary = h("span", { className: "grow" });
  readonly #rows = h("ul", { className: "codes" });
  readonly #toolbar: HTMLElement;
  readonly #empty: HTMLElement;
  readonly #more = button("Show more", () => this.#showMore(), "more");
  #shown = new Map<string, Row>();
  #limit = PAGE_ROWS;
  /** The row that opened by itself, as the latest scan. It closes again for the next. */
  #latest: CodeRow | undefined;
  /** What the Undo on screen brings back. */
  #undo: (Action & { removed: Entry[] }) | undefined;

  constructor(list: CodeList, style: ListStyle) {
    [this.#list, this.#style] = [list, style];
    const save = (extension: string, type: string, write: typeof toCsv) => () => {
      style.onExport?.();
      download(`${style.name}.${extension}`, new Blob([write(list.entries)], { type }));
    };
    this.#toolbar = h(
      "div",
      { className: "row toolbar" },
      this.#summary,
      button("CSV", save("csv", "text/csv", toCsv), "plain"),
      button("JSON", save("json", "application/json", toJson), "plain"),
      button("Clear", () => this.#clear(), "plain"),
    );
    this.#empty = h("p", { className: "empty" }, style.empty);
    this.element = h("div", {}, this.#toolbar, this.#rows, this.#more, this.#empty);
    list.follow(() => this.#render());
  }

  /** Shows the fields of the code that was scanned last. */
  openLatest(): void {
    const [entry] = this.#list.entries;
    this.#latest?.open(false);
    this.#latest = entry && this.#shown.get(keyOf(entry))?.view;
    this.#latest?.open(true);
  }

  #render(): void {
    const { entries, total } = this.#list;
    const codes = plural(entries.length, "code");
    this.#summary.textContent = this.#style.isTally ? `${plural(total, "item")}, ${codes}` : codes;
    this.#toolbar.hidden = entries.length === 0;
    this.#empty.hidden = entries.length > 0;

    const shown = new Map<string, Row>();
    for (const entry of this.#inOrder(entries)) {
      const row = this.#shown.get(keyOf(entry)) ?? this.#row(entry);
      row.show(entry.count);
      shown.set(keyOf(entry), row);
    }
    const gone = [...this.#shown].filter(([key]) => !shown.has(key));
    this.#shown = shown;
    for (const [, { view }] of gone) view.element.remove();
    [...shown.values()].forEach(({ view: { element } }, index) => {
      const there = this.#rows.children.item(index);
      if (there !== element) this.#rows.insertBefore(element, there);
    });
    this.#more.hidden = shown.size === entries.length;
  }

  /** A row that moves loses the focus, so while one has it, new rows only join at the top. */
  #inOrder(entries: readonly Entry[]): Entry[] {
    const first = entries.slice(0, this.#limit);
    if (!this.#rows.contains(document.activeElement)) return first;
    const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
    const kept = [...this.#shown.keys()].flatMap((key) => byKey.get(key) ?? []);
    return [...first.filter((entry) => !this.#shown.has(keyOf(entry))), ...kept];
  }

  #showMore(): void {
    this.#limit += PAGE_ROWS;
    this.#render();
  }

  #clear(): void {
    const { isTally, onClear } = this.#style;
    const run = () => {
      if (isTally) this.#list.remove();
      else this.#remove(undefined);
      onClear();
    };
    if (isTally) say("Start the count again from zero?", { label: "Start again", run });
    else run();
  }

  /** One Undo brings back all that was removed while it was on offer. */
  #remove(key: string | undefined): void {
    const earlier = isOffered(this.#undo) ? (this.#undo?.removed ?? []) : [];
    const going = this.#list.entries.filter((entry) => key === undefined || keyOf(entry) === key);
    const removed = [...earlier, ...going];
    this.#undo = { label: "Undo", run: () => this.#list.merge(removed), removed };
    // The toast comes first, since it takes the keyboard's focus only from something that still has it.
    say(`${plural(removed.length, "code")} removed.`, this.#undo);
    this.#list.remove(key);
    ignoreRepeatedTap();
  }

  #row(entry: Entry): Row {
    const remove = () => this.#remove(keyOf(entry));
    if (this.#style.isTally) {
      const { controls, show } = stepper(this.#list, entry, remove);
      return { view: new CodeRow(entry, controls), show };
    }
    const view = new CodeRow(entry, [
      iconButton("copy", "Copy", () => void copyText(entry.text)),
      iconButton("close", "Remove", remove),
    ]);
    return { view, show: (count) => view.note(count > 1 ? `seen ${count} times` : "") };
  }
}
