/** The Scan tab: all codes, the one aimed at, a count, or a search. */
import { type Barcode, highlightsOf, type Result } from "../../lib/index.js";
import { h, segmented, useStyles } from "../dom.js";
import type { CreatePanel } from "../panel.js";
import { contains, countMode, findMode, scanModes } from "./modes.js";
import { visible } from "./payload.js";

const LABELS = { all: "All", aim: "Aim", count: "Count", find: "Find" };
type ModeName = keyof typeof LABELS;
const DIMMED = "#ffffff99";

export const createPanel: CreatePanel = (shell) => {
  useStyles(new URL("./panel.css", import.meta.url));
  const modes = { ...scanModes(shell), count: countMode(shell), find: findMode(shell, lookAgain) };
  const body = h("div", {}, modes.all.element);
  const spoken = h("p", { className: "unseen", role: "status" });
  const reticle = h("div", { className: "reticle", hidden: true });
  let name: ModeName = "all";
  let latest: Result | undefined;
  let source: string | undefined;
  /** For each mode's list, what it has taken: tracks in video, places in a still picture. */
  const taken = new Map<HTMLElement, Map<number | string, Barcode>>();

  function take(codes: Barcode[]): void {
    const mode = modes[name];
    const identities = taken.get(mode.element) ?? new Map<number | string, Barcode>();
    taken.set(mode.element, identities);
    const identity = (code: Barcode) => code.trackId ?? code.corners.join();
    // An add-on is small, and may be read some frames after its code.
    const isTaken = (code: Barcode, before = identities.get(identity(code))) =>
      before && before.addOn === code.addOn;
    const fresh = codes.filter((code) => !isTaken(code));
    for (const code of fresh) identities.set(identity(code), code);
    if (fresh.length > 0) spoken.textContent = mode.take(fresh);
  }

  function lookAgain(): void {
    if (latest) take(modes[name].pick(latest));
    shell.redraw();
  }

  function choose(chosen: ModeName): void {
    name = chosen;
    body.replaceChildren(modes[name].element);
    reticle.hidden = name !== "aim";
    shell.refresh();
  }

  return {
    element: h("div", { className: "stack scan" }, segmented("Mode", LABELS, name, choose), body, spoken),
    layer: h("div", {}, reticle),
    jobs: () => ({ barcodes: true, markers: name === "all", count: name === "count" }),
    onShow() {
      latest = undefined;
      // Coming back from another tab must not take the same picture's codes again.
      if (source !== shell.media?.src) taken.clear();
      source = shell.media?.src;
    },
    onResult(result) {
      latest = result;
      take(modes[name].pick(result));
      if (result.counted) spoken.textContent = modes.count.take(result.counted);
      for (const { trackId = -1 } of result.left ?? [])
        for (const identities of taken.values()) identities.delete(trackId);
      if (!result.timing.quality && result.barcodes.length + result.markers.length === 0) {
        shell.say(
          result.regions.length > 0
            ? "Nothing here is sharp enough to read."
            : "No code found in this picture.",
        );
      }
    },
    onTap(point, { barcodes }) {
      if (name === "aim") take(barcodes.filter((code) => contains(code, point)));
    },
    draw(overlay, result) {
      const isLit = (code: Barcode) => modes[name].lightsUp?.(code, result) ?? true;
      const dimmed = result.barcodes
        .filter((code) => !isLit(code))
        .map(({ corners }) => ({ corners, color: DIMMED }));
      const barcodes = result.barcodes.filter(isLit).map((code) => ({ ...code, text: visible(code.text) }));
      overlay.draw([...dimmed, ...highlightsOf({ ...result, barcodes })]);
    },
  };
};
