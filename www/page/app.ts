/** The page: a viewer that shows and searches the camera or a picture, and tabs that say what for. */
import { byId } from "./dom.js";
import { addDock } from "./shell/dock.js";
import { addInspector } from "./shell/inspector.js";
import { workOffline } from "./shell/offline.js";
import { addSources } from "./shell/sources.js";
import { addTabs } from "./shell/tabs.js";
import { Viewer } from "./shell/viewer.js";

// The page shows before this script arrives, and a tap until then would be lost, so its buttons start disabled.
for (const button of document.querySelectorAll("button")) button.disabled = false;

const viewer = new Viewer();
addSources(viewer);
addDock(viewer);
addInspector(viewer);
addTabs(viewer, byId("tabs", HTMLElement), {
  scan: { label: "Scan", load: () => import("./scan/panel.js") },
  markers: { label: "Markers", load: () => import("./markers/panel.js") },
  lines: { label: "Lines", load: () => import("./lines/panel.js") },
  filters: { label: "Filters", load: () => import("./filters/panel.js") },
  synth: { label: "Synth", load: () => import("./synth/panel.js") },
});
workOffline(viewer);
