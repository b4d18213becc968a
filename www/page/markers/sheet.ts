/** A printable sheet of the chosen family and size: its preview, and the ways to get it on paper. */
import { type MarkerSheet, markerSheet } from "../../lib/index.js";
import { taskQueue } from "../../lib/task-queue.js";
import { bind, boundChoice } from "../bind.js";
import { button, download, field, h } from "../dom.js";
import { explain } from "../problem.js";
import { BACKEND } from "../shell/backend.js";
import { keyIn, numberWithin, setting } from "../stored.js";
import { settings } from "./settings.js";

const PAPERS = { a4: "A4", letter: "Letter" };
/** What is printed while the usual families are looked for: the one least likely to be misread. */
const USUAL_FAMILY = "apriltag_36h11";
const LAST_ID = 65534;

const paper = setting("paper", /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4", keyIn(PAPERS));
const firstId = setting("first-marker", 0, numberWithin(0, LAST_ID));

/** The sheet that the controls describe. */
export function chosenSheet(): MarkerSheet & { family: string } {
  const { family, sizeMm } = settings.value;
  return { family: family || USUAL_FAMILY, size: sizeMm / 1000, firstId: firstId.value, paper: paper.value };
}

export function createSheet(): { element: HTMLElement; update(): void } {
  const preview = h("img", { className: "marker-sheet", alt: "The sheet of markers", hidden: true });
  const problem = h("p", { className: "error", role: "alert" });
  let made: { sheet: string; file?: Blob } | undefined;
  const enqueue = taskQueue();

  /** The file for the controls as they are now, unless there is none. One is made at a time. */
  function current(): Promise<Blob | undefined> {
    return enqueue(async () => {
      while (made?.sheet !== JSON.stringify(chosenSheet())) await make(chosenSheet());
      return made.file;
    });
  }

  async function make(sheet: MarkerSheet): Promise<void> {
    let file: Blob | undefined;
    try {
      file = new Blob([await markerSheet(sheet, BACKEND)], { type: "image/svg+xml" });
      URL.revokeObjectURL(preview.src);
      preview.src = URL.createObjectURL(file);
      problem.textContent = "";
    } catch (error) {
      const inMm = (_: string, metres: string) => `${Number((1000 * Number(metres)).toFixed(3))} mm`;
      problem.textContent = `No sheet: ${explain(error)
        .replace(/([\d.]+) m\b/g, inMm)
        .replace(/\.$/, "")}.`;
    }
    made = { sheet: JSON.stringify(sheet), file };
    preview.hidden = !file;
  }

  /** A tap tries again what has failed, which may have been the download. */
  async function wanted(): Promise<Blob | undefined> {
    if (!made?.file) made = undefined;
    const file = await current();
    if (!file) problem.scrollIntoView({ block: "nearest" });
    return file;
  }

  /** While the copy is in the page, the style sheet prints it alone, at the size that the SVG states. */
  async function print(): Promise<void> {
    if (!(await wanted())) return;
    const image = h("img", { src: preview.src, alt: "" });
    await image.decode();
    const copy = h("div", { className: "printed-sheet" }, image);
    document.querySelector(".printed-sheet")?.remove();
    document.body.append(copy);
    addEventListener("afterprint", () => copy.remove(), { once: true });
    window.print();
  }

  async function save(): Promise<void> {
    const file = await wanted();
    if (file) download(`${chosenSheet().family}-${settings.value.sizeMm}mm.svg`, file);
  }

  const controls = h(
    "div",
    { className: "stack grow marker-printing" },
    h("div", { className: "row" }, button("Print", print, "primary grow"), button("Save SVG", save, "grow")),
    boundChoice("Paper", PAPERS, paper),
    field("First id", bind(h("input", { type: "number", min: "0", max: `${LAST_ID}` }), firstId)),
  );
  const element = h(
    "div",
    { className: "stack" },
    problem,
    h("div", { className: "row" }, controls, preview),
  );
  const update = () => void (element.isConnected && current());
  for (const state of [settings, paper, firstId]) state.follow(update);
  return { element, update };
}
