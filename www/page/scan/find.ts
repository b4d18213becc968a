/** Find: codes that were pasted light up and sound, and are ticked off. Whatever is lit is ticked. */
import type { Result } from "../../lib/index.js";
import { bind } from "../bind.js";
import { button, h, icon } from "../dom.js";
import type { Shell } from "../panel.js";
import { problemLine } from "../problem.js";
import { listOf, parseText, Stored, setting } from "../stored.js";
import { isVideo, type Mode, type Speak } from "./modes.js";
import { visible } from "./payload.js";
import { Wanted } from "./wanted.js";

/** More rows than this wait behind a button, which says how many they are. */
const PAGE_ROWS = 500;

function row(name: string, isFound: boolean): HTMLElement {
  const mark = Object.assign(icon(isFound ? "check" : "minus"), { ariaHidden: "false", role: "img" });
  mark.ariaLabel = isFound ? "Found" : "Missing";
  return h("li", { className: isFound ? "found" : "missing" }, mark, h("bdi", {}, visible(name)));
}

/** Whether the next edit replaces most of the text: a new order, and no correction of the old one. */
function isReplacing({ value, selectionStart, selectionEnd }: HTMLTextAreaElement): boolean {
  return value.trim() === "" || selectionEnd - selectionStart > value.trim().length / 2;
}

export function findMode(shell: Shell, speak: Speak): Mode {
  const pasted = new Stored("wanted", { version: 1, empty: "", parse: parseText, isWork: true });
  const found = setting("found", [], listOf(parseText));
  let wanted = new Wanted("");
  let latest: Result | undefined;
  let limit = PAGE_ROWS;

  const placeholder = "Paste the codes to look for, one on each line";
  const input = h("textarea", { rows: 2, placeholder, ariaLabel: "Wanted codes", spellcheck: false });
  const problem = problemLine();
  const [summary, header] = [h("span", { className: "grow" }), h("p", { className: "hint" })];
  const untick = button("Start again", () => startAgain("The search starts again."), "plain");
  const toolbar = h("div", { className: "row toolbar" }, summary, untick);
  const rows = h("ul", { className: "codes" });
  const more = button("", showMore, "more");

  const ticks = () => wanted.among(found.value);

  function render(): void {
    const [hits, total] = [ticks(), wanted.names.length];
    const ticked = new Set(hits);
    const names = [...wanted.names.filter((name) => !ticked.has(name)), ...hits];
    rows.replaceChildren(...names.slice(0, limit).map((name) => row(name, ticked.has(name))));
    problem.show(wanted.problem);
    header.textContent = `Taken for column titles: ${visible(wanted.header ?? "")}`;
    summary.textContent = `${hits.length} of ${total} found`;
    more.textContent = `Show more (${total - limit} left)`;
    [header.hidden, toolbar.hidden] = [!wanted.header, total === 0];
    [untick.hidden, more.hidden] = [hits.length === 0, total <= limit];
  }

  function showMore(): void {
    limit += PAGE_ROWS;
    render();
  }

  /** Returns the names that were not ticked before. */
  function tick(names: string[]): string[] {
    const fresh = [...new Set(names)].filter((name) => !found.value.includes(name));
    if (fresh.length > 0) found.update((before) => [...new Set([...fresh, ...before])]);
    return fresh;
  }

  function tickWhatIsInView(): string[] {
    return tick(latest?.barcodes.flatMap((code) => wanted.match(code)) ?? []);
  }

  function announce(names: string[]): void {
    if (names.length === 0) return;
    shell.signal();
    speak(`Found ${visible(names.join(", "))}`);
  }

  function startAgain(message: string): void {
    const [text, before] = [pasted.value, ticks()];
    const run = () => {
      pasted.value = text;
      tick(before);
    };
    found.value = [];
    if (before.length > 0) shell.say(message, { label: "Undo", run });
  }

  untick.addEventListener("click", tickWhatIsInView);
  input.addEventListener("beforeinput", ({ inputType }) => {
    if (isReplacing(input)) startAgain("A new list: the old ticks are gone.");
    // Lines that were deleted keep their ticks while one might be retyped, but not for lines pasted later.
    else if (inputType.startsWith("insertFrom")) found.value = ticks();
  });
  bind(input, pasted);
  pasted.follow((text) => {
    wanted = new Wanted(text);
    announce(tickWhatIsInView());
    render();
    shell.redraw();
  });
  found.follow(render);

  return {
    element: h(
      "div",
      { className: "stack find" },
      input,
      problem.element,
      h("div", {}, header, toolbar, rows, more),
    ),
    options: { barcodes: true },
    lightsUp: (code) => wanted.match(code).length > 0,
    see(result) {
      latest = result;
      // One that was ticked before sounds again each time that it comes into view.
      const entered = result && (isVideo(result) ? result.scanned : result.barcodes);
      announce([
        ...new Set([...tickWhatIsInView(), ...(entered ?? []).flatMap((code) => wanted.match(code))]),
      ]);
    },
  };
}
