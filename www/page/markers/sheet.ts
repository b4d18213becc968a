/** A printable sheet of the chosen family and size: its preview, and the ways to get it on paper. */
import { type MarkerSheet, markerSheet } from "../../lib/index.js";
import { button, download, field, h, messageOf, segmented } from "../dom.js";
import { BACKEND } from "../shell/backend.js";
import type { Settings } from "./settings.js";

const PAPERS = { a4: "A4", letter: "Letter" };
/** What is printed while every family is looked for: the one least likely to be misread. */
const USUAL_FAMILY = "apriltag_36h11";

export function createSheet(settings: () => Settings): { element: HTMLElement; update(): Promise<void> } {
  let paper: keyof typeof PAPERS = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";
  let made: { name: string; file: Blob } | undefined;
  let requests = 0;
  const preview = h("img", { className: "marker-sheet", alt: "The sheet of markers", hidden: true });
  const problem = h("p", { className: "error", role: "alert" });
  const firstId = h("input", { type: "number", min: "0", max: "9999", value: "0", onchange: update });
  const actions = [
    button("Print", print, "primary grow"),
    button("Save SVG", () => made && download(made.name, made.file), "grow"),
  ];

  async function update(): Promise<void> {
    if (!firstId.reportValidity()) return;
    const { family, sizeMm } = settings();
    const sheet: MarkerSheet = {
      family: family || USUAL_FAMILY,
      size: sizeMm / 1000,
      firstId: Number(firstId.value),
      paper,
    };
    const request = ++requests;
    for (const action of actions) action.disabled = true;
    try {
      const file = new Blob([await markerSheet(sheet, BACKEND)], { type: "image/svg+xml" });
      if (request !== requests) return;
      made = { name: `${sheet.family}-${sizeMm}mm.svg`, file };
      URL.revokeObjectURL(preview.src);
      preview.src = URL.createObjectURL(file);
      problem.textContent = "";
      for (const action of actions) action.disabled = false;
    } catch (error) {
      if (request !== requests) return;
      problem.textContent = `No sheet: ${messageOf(error)}.`;
    }
    preview.hidden = problem.textContent !== "";
  }

  /** While the copy is in the page, the style sheet prints it alone, at the size that the SVG states. */
  async function print(): Promise<void> {
    const copy = h("img", { className: "printed-sheet", src: preview.src, alt: "" });
    await copy.decode();
    document.body.append(copy);
    addEventListener("afterprint", () => copy.remove(), { once: true });
    window.print();
  }

  const choosePaper = (chosen: typeof paper) => {
    paper = chosen;
    update();
  };
  const controls = h(
    "div",
    { className: "stack grow" },
    segmented("Paper", PAPERS, paper, choosePaper),
    field("First id", firstId),
    h("div", { className: "row" }, ...actions),
  );

  return {
    element: h("div", { className: "stack" }, h("div", { className: "row" }, controls, preview), problem),
    update,
  };
}
