/** The Markers tab: a cube and axes on each marker, their distances, a sheet to print, and calibration. */
import type { FocalLength, Marker, Result } from "../../lib/index.js";
import { bind } from "../bind.js";
import { field, h, segmented, useStyles } from "../dom.js";
import type { CreatePanel } from "../panel.js";
import { part } from "../stored.js";
import { createCalibration } from "./calibration.js";
import { colorOf, drawCubes } from "./cubes.js";
import { cameras, FAMILIES, nameOf, remember, SIZE_MM, settings } from "./settings.js";
import { createSheet } from "./sheet.js";

const VIEWS = { seen: "In view", sheet: "Print", camera: "Calibrate" };
/** Numbers that change faster than this cannot be read. */
const LIST_INTERVAL_MS = 250;
/** An estimate of the focal length is remembered once it is this sure, and again when it has changed as much. */
const REMEMBERED_UNCERTAINTY = 0.015;

const TWO_DIGITS = new Intl.NumberFormat("en", { minimumSignificantDigits: 2, maximumSignificantDigits: 2 });

function distanceText(metres: number, isRough: boolean): string {
  return isRough ? `about ${TWO_DIGITS.format(metres)} m` : `${metres.toFixed(2)} m`;
}

function row({ id, family, pose }: Marker, isRough: boolean): HTMLElement {
  const name = h("b", {}, `#${id}`);
  name.style.setProperty("--color", colorOf(id));
  const distance = pose && distanceText(Math.hypot(...pose.translation), isRough);
  return h("li", { className: "row" }, name, h("span", { className: "hint grow" }, nameOf(family)), distance);
}

function describe({ source, uncertainty }: FocalLength): string {
  if (source === "given") return "Distances are from this camera's calibration.";
  if (source === "guessed") return "Distances are rough until a marker is seen at a slant.";
  return `Distances are within about ${Math.ceil(200 * uncertainty)}%, if the size is right.`;
}

export const createPanel: CreatePanel = (shell) => {
  useStyles(new URL("./panel.css", import.meta.url));
  const [sheet, calibration] = [createSheet(), createCalibration(shell)];
  const list = h("ul", { className: "marker-list" });
  const note = h("p", { className: "hint" });
  const views = { seen: h("div", {}, note, list), sheet: sheet.element, camera: calibration.element };
  const body = h("div", {}, views.seen);
  let listedAtMs = 0;

  const choices = Object.entries(FAMILIES).map(([value, name]) => h("option", { value }, name));
  const family = bind(
    h("select", { ariaLabel: "Family", className: "grow" }, ...choices),
    part(settings, "family"),
  );
  const [min, max] = [`${SIZE_MM.min}`, `${SIZE_MM.max}`];
  const size = h("input", { type: "number", inputMode: "decimal", step: "any", required: true, min, max });
  const options = h(
    "div",
    { className: "row marker-options" },
    family,
    field("Size, mm", bind(size, part(settings, "sizeMm"))),
  );

  function show(view: keyof typeof VIEWS): void {
    body.replaceChildren(views[view]);
    options.hidden = view === "camera";
    sheet.update();
    calibration.reset();
  }

  function listMarkers(result?: Result): void {
    const { markers = [], focalLength } = result ?? {};
    const isRough = focalLength?.source === "guessed";
    list.replaceChildren(...[...markers].sort((a, b) => a.id - b.id).map((marker) => row(marker, isRough)));
    const nothing = `${result ? "No marker in view. " : ""}If you have no markers, print a sheet.`;
    note.textContent = markers.length > 0 && focalLength ? describe(focalLength) : nothing;
    listedAtMs = result ? performance.now() : 0;
  }

  function learn(id: string, { source, uncertainty, equivalentMm }: FocalLength): void {
    const known = cameras.value[id] ?? {};
    const isNews = Math.abs((known.equivalentMm ?? 0) / equivalentMm - 1) > REMEMBERED_UNCERTAINTY;
    if (source === "estimated" && uncertainty < REMEMBERED_UNCERTAINTY && isNews && !known.intrinsics)
      remember(id, { equivalentMm });
  }

  let isShown = false;
  for (const state of [settings, cameras]) state.follow(() => isShown && shell.refresh());
  return {
    element: h("div", { className: "stack" }, segmented("View", VIEWS, "seen", show), options, body),
    jobs() {
      const { family, sizeMm } = settings.value;
      const id = shell.camera?.id;
      const { intrinsics, equivalentMm } = (id !== undefined && cameras.value[id]) || {};
      const families = family ? [family] : undefined;
      return { markers: { size: sizeMm / 1000, families, intrinsics, focalLength35mm: equivalentMm } };
    },
    onShow() {
      isShown = true;
      listMarkers();
      calibration.reset();
    },
    onHide() {
      isShown = false;
    },
    onResult(result) {
      const id = shell.camera?.id;
      if (id === undefined || performance.now() - listedAtMs > LIST_INTERVAL_MS) listMarkers(result);
      if (id !== undefined && result.focalLength) learn(id, result.focalLength);
      calibration.take(result);
    },
    draw: (overlay, result) => drawCubes(overlay, result, settings.value.sizeMm / 1000),
  };
};
