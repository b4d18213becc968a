/** The Markers tab: a cube and axes on each marker, their distances, and a sheet to print. */
import type { Marker } from "../../lib/index.js";
import { field, h, segmented, useStyles } from "../dom.js";
import type { CreatePanel } from "../panel.js";
import { colorOf, drawCubes } from "./cubes.js";
import { FAMILIES, nameOf, SIZE_MM, storedSettings } from "./settings.js";
import { createSheet } from "./sheet.js";

const VIEWS = { seen: "In view", sheet: "Print markers" };
/** Numbers that change faster than this cannot be read. */
const LIST_INTERVAL_MS = 250;
const NOTHING = "No marker in view. If you have none, print a sheet.";

function row({ id, family, pose }: Marker): HTMLElement {
  const name = h("b", {}, `#${id}`);
  name.style.setProperty("--color", colorOf(id));
  const distance = pose && `${Math.hypot(...pose.translation).toFixed(2)} m`;
  return h("li", { className: "row" }, name, h("span", { className: "hint grow" }, nameOf(family)), distance);
}

export const createPanel: CreatePanel = (shell) => {
  useStyles(new URL("./panel.css", import.meta.url));
  const settings = storedSettings((message) => shell.say(message));
  const sheet = createSheet(() => settings.value);
  const list = h("ul", { className: "marker-list" });
  const empty = h("p", { className: "hint" }, NOTHING);
  const seen = h("div", {}, list, empty);
  const body = h("div", {}, seen);
  let listedAtMs = 0;

  const choices = Object.entries({ "": "All families", ...FAMILIES });
  const family = h(
    "select",
    { ariaLabel: "Family", className: "grow", onchange: apply },
    ...choices.map(([value, name]) => h("option", { value }, name)),
  );
  family.value = settings.value.family;
  const [min, max, value] = [`${SIZE_MM.min}`, `${SIZE_MM.max}`, `${settings.value.sizeMm}`];
  const size = h("input", {
    type: "number",
    inputMode: "decimal",
    step: "any",
    required: true,
    min,
    max,
    value,
    onchange: apply,
  });

  function apply(): void {
    if (!size.reportValidity()) return;
    settings.value = { family: family.value, sizeMm: size.valueAsNumber };
    shell.refresh();
    if (sheet.element.isConnected) sheet.update();
  }

  function show(view: keyof typeof VIEWS): void {
    body.replaceChildren(view === "seen" ? seen : sheet.element);
    if (view === "sheet") sheet.update();
  }

  function listMarkers(markers: Marker[]): void {
    list.replaceChildren(...[...markers].sort((a, b) => a.id - b.id).map(row));
    empty.hidden = markers.length > 0;
    listedAtMs = performance.now();
  }

  const options = h("div", { className: "row marker-options" }, family, field("Size, mm", size));
  return {
    element: h("div", { className: "stack" }, segmented("View", VIEWS, "seen", show), options, body),
    jobs() {
      const { family, sizeMm } = settings.value;
      return { markers: { size: sizeMm / 1000, ...(family && { families: [family] }) } };
    },
    onShow: () => listMarkers([]),
    onResult({ markers, timing }) {
      const isVideo = timing.quality !== undefined;
      if (!isVideo || performance.now() - listedAtMs > LIST_INTERVAL_MS) listMarkers(markers);
    },
    draw: (overlay, result) => drawCubes(overlay, result, settings.value.sizeMm / 1000),
  };
};
