/** The Filters tab: a live chain editor, with a histogram and a before/after split. */
import { Filters } from "../../lib/filters.js";
import { button, download, h, useStyles } from "../dom.js";
import type { CreatePanel } from "../panel.js";
import { problemLine } from "../problem.js";
import { GPU_BACKEND } from "../shell/backend.js";
import { loading, report } from "../shell/status.js";
import { Chain } from "./chain.js";
import { Editor } from "./editor.js";
import { Histogram } from "./histogram.js";
import { Preview } from "./preview.js";

const PRESETS = {
  Cartoon: "cartoon",
  Canny: "gray | gaussian sigma=1 | canny low=25 high=70",
  Corners: "harris",
  Upscale: "video_scale",
  Document: "adaptive_threshold size=31 offset=12 | median",
  "Find red": "color_range | open",
  Glow: "bloom | sepia amount=0.4",
  "Own shader": "wgsl",
};

async function toPng(pixels: ImageData): Promise<Blob> {
  const canvas = new OffscreenCanvas(pixels.width, pixels.height);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas.convertToBlob();
}

export const createPanel: CreatePanel = (shell) => {
  useStyles(new URL("./panel.css", import.meta.url));
  const chain = new Chain(PRESETS.Cartoon, Object.values(PRESETS));
  const problem = problemLine();
  const histogram = new Histogram();
  /** A fault in the text goes before one in running the last chain that could be read. */
  const faults: { typing?: unknown; running?: unknown } = {};
  const noting = (kind: keyof typeof faults) => (error?: unknown) => {
    faults[kind] = error;
    problem.show(faults.typing ?? faults.running);
  };
  const preview = new Preview({
    onHistogram: (counts) => histogram.draw(counts),
    onOutcome: noting("running"),
  });
  const element = h("div", { className: "stack filters" }, problem.element);

  async function start(): Promise<void> {
    const filters = await loading("filters", Filters.create({ backend: GPU_BACKEND }));
    const editor = new Editor(filters, chain, (text) => preview.apply(filters, text), noting("typing"));
    async function save(): Promise<void> {
      if (!shell.media) return shell.say("Start the camera or choose a picture first.");
      download("filtered.png", await toPng(await filters.read(shell.media, chain.text.value)));
    }
    const presets = Object.entries(PRESETS).map(([name, text]) => button(name, () => chain.replace(text)));
    // A browser leaves a button that is half in sight where it is.
    for (const preset of presets)
      preset.onfocus = () =>
        preset.matches(":focus-visible") && preset.scrollIntoView({ block: "nearest", inline: "nearest" });
    element.prepend(h("div", { className: "row presets" }, ...presets), histogram.element, editor.textRow);
    element.append(
      editor.element,
      button("Save picture", () => save().catch(report)),
    );
  }

  const retry = Object.assign(button("Try again", open), { hidden: true });
  function open(): void {
    retry.hidden = true;
    noting("typing")();
    start().catch((error) => {
      noting("typing")(error);
      retry.hidden = false;
    });
  }
  element.append(retry);
  open();

  return {
    element,
    layer: preview.element,
    jobs: () => undefined,
    onShow: () => preview.show(shell.media),
    onHide: () => preview.show(undefined),
  };
};
