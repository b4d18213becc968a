/** The controls on the picture, within a thumb's reach. Each shows only where the camera offers it. */
import type { Camera } from "../../lib/index.js";
import { byId, h, icon, iconButton } from "../dom.js";
import { report } from "./status.js";
import type { Viewer } from "./viewer.js";

export function addDock(viewer: Viewer): void {
  const dock = byId("dock", HTMLElement);
  const attempt = (change: Promise<unknown> | undefined) => void change?.catch(report);
  let camera: Camera | undefined;

  const picker = h("select", { ariaLabel: "Camera", onchange: () => attempt(camera?.choose(picker.value)) });
  const pickerIcon = h("span", { className: "icon picker", title: "Camera" }, icon("switch"), picker);
  const zoom = h("input", { type: "range", ariaLabel: "Zoom" });
  zoom.oninput = () => attempt(camera?.setZoom(zoom.valueAsNumber));
  const torch = iconButton("torch", "Torch", () => attempt(camera?.setTorch(!camera.torch)));
  const start = iconButton("camera", "Start camera", () => void viewer.startCamera());
  const choose = iconButton("picture", "Choose a picture", () => byId("file", HTMLInputElement).click());
  dock.append(
    zoom,
    pickerIcon,
    torch,
    start,
    choose,
    iconButton("close", "Stop", () => viewer.close()),
  );

  async function update(): Promise<void> {
    const live = viewer.media instanceof HTMLVideoElement ? camera : undefined;
    dock.hidden = !viewer.media;
    start.hidden = live !== undefined;
    torch.hidden = live?.torch === undefined;
    torch.ariaPressed = String(live?.torch === true);
    zoom.hidden = !live?.zoom;
    Object.assign(zoom, live?.zoom);
    pickerIcon.hidden ||= !live || picker.length < 2;
    const cameras = (await live?.list()) ?? [];
    picker.replaceChildren(...cameras.map(({ id, label }) => new Option(label, id, false, id === live?.id)));
    pickerIcon.hidden = cameras.length < 2;
  }

  viewer.addEventListener("media", () => attempt(update()));
  viewer.addEventListener("lens", ({ detail: lens }) => {
    camera = lens.camera;
    camera.addEventListener("change", () => attempt(update()));
  });
}
