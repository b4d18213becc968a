/** Count: a tally, the products that may be in it already, and the lens's map of both. */
import type { Barcode } from "../../lib/index.js";
import { button, h } from "../dom.js";
import type { Shell } from "../panel.js";
import { ignoreRepeatedTap } from "../shell/double-tap.js";
import { report } from "../shell/status.js";
import { setting } from "../stored.js";
import { CodeList } from "./list.js";
import { ListView } from "./list-view.js";
import { isVideo, type Mode, type Speak, spokenName } from "./modes.js";
import { plural, visible } from "./payload.js";

const EMPTY = "Pan along a shelf. Each product counts once, even when you pan back over it.";
const SAME_SHELF = "Taken as counted. If some were new, pan along their whole row once.";
/** The codes in view mostly settle a doubt within this time, and the list should not jump for those. */
const SETTLING_MS = 500;

function parseWords(data: unknown): number[] {
  if (!Array.isArray(data) || !data.every((word) => word === word >>> 0))
    throw new TypeError("not a count map");
  return data;
}

/** The lens's map. It changes with every move of the camera, and is saved only with the tally or on leaving. */
function keptMap(shell: Shell) {
  const stored = setting("countMap", [], parseWords);
  /** What this tab saved last, which its lens knows already. */
  let own: number[] | undefined;
  let unsaved: Uint32Array | undefined;
  const save = () => {
    if (!unsaved) return;
    [own, unsaved] = [[...unsaved], undefined];
    stored.value = own;
  };
  stored.follow((words) => {
    if (words === own) return;
    unsaved = undefined;
    shell.restartCount(words.length > 0 ? Uint32Array.from(words) : undefined);
  });
  document.addEventListener("visibilitychange", save);
  return {
    save,
    note(map: Uint32Array | undefined) {
      unsaved = map ?? unsaved;
    },
    clear() {
      stored.value = [];
    },
  };
}

/** Asks about the products in `unsure`, for as long as there are any. */
function question(unsure: CodeList, answer: (isSameShelf: boolean) => void): HTMLElement {
  const [asked, which] = [h("b", { role: "status" }), h("p", { className: "hint" })];
  const element = h(
    "div",
    { className: "question", hidden: true },
    h("div", { className: "grow" }, asked, which),
    h(
      "div",
      { className: "row" },
      button("Same shelf", () => answer(true), "grow"),
      button("Another shelf", () => answer(false), "grow"),
    ),
  );
  let timer: ReturnType<typeof setTimeout> | undefined;
  unsure.follow(() => {
    const { total } = unsure;
    if (total > 0) timer ??= setTimeout(() => element.toggleAttribute("hidden", false), SETTLING_MS);
    else {
      clearTimeout(timer);
      [timer, element.hidden] = [undefined, true];
    }
    asked.textContent = `${total} unsure. Is this the same shelf?`;
    const codes = unsure.entries.map(({ count, text }) => `${count}\u00A0×\u00A0${visible(text)}`).join(", ");
    which.textContent = `Perhaps counted before: ${codes}`;
  });
  return element;
}

export function countMode(shell: Shell, speak: Speak): Mode {
  const [list, unsure] = [new CodeList("counts", shell.say), new CodeList("unsure", shell.say)];
  const map = keptMap(shell);
  const view = new ListView(list, {
    name: "counts",
    empty: EMPTY,
    isTally: true,
    onClear() {
      unsure.remove();
      map.clear();
      addedPicture = undefined;
      offer(inPicture);
    },
    onExport: () => unsure.entries.length > 0 && shell.say("The unsure products are not in this file."),
  });

  async function answer(isSameShelf: boolean): Promise<void> {
    ignoreRepeatedTap();
    map.note(await shell.lens?.settleCount(isSameShelf));
    const settled = unsure.remove();
    if (!isSameShelf) list.merge(settled);
    else shell.say(SAME_SHELF);
    map.save();
  }

  // A frame that was counted may arrive after another tab of the page has opened.
  shell.addEventListener("result", ({ detail }) => {
    const { counted = [], uncounted = [], unsure: doubted = [], settled = [] } = detail;
    map.note(detail.countMap);
    if (counted.length + uncounted.length + doubted.length + settled.length === 0) return;
    list.add(counted, uncounted);
    unsure.add(doubted, settled);
    map.save();
    if (counted.length > 0) shell.signal();
    if (counted.length > 0) speak(spokenName(counted));
    else if (uncounted.length > 0) speak(`${plural(uncounted.length, "code")} counted twice, now corrected`);
  });

  // Nothing says where a picture was taken, or whether it was counted before, so only the user can add it.
  let inPicture: Barcode[] = [];
  let addedPicture: string | undefined;
  const add = button("", addPicture, "primary");

  function offer(codes: Barcode[]): void {
    inPicture = codes;
    add.hidden = codes.length === 0 || addedPicture === shell.media?.src;
    add.textContent = `Add the ${plural(codes.length, "item")} in this picture`;
  }

  function addPicture(): void {
    const codes = inPicture;
    const run = () => {
      list.add([], codes);
      addedPicture = undefined;
      offer(inPicture);
    };
    ignoreRepeatedTap();
    list.add(codes);
    shell.say(`${plural(codes.length, "item")} added.`, { label: "Undo", run });
    addedPicture = shell.media?.src;
    offer(codes);
  }

  const asking = question(unsure, (isSameShelf) => void answer(isSameShelf).catch(report));
  return {
    element: h("div", { className: "stack" }, asking, add, view.element),
    options: { barcodes: true, count: true },
    see: (result) => offer(result && !isVideo(result) ? result.barcodes : []),
  };
}
