import { h } from "../dom.js";
import type { CreatePanel } from "../panel.js";

export const createPanel: CreatePanel = () => ({ element: h("div"), jobs: () => undefined });
