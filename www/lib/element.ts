/** Importing this defines `<shader-lens>`, a scanner that runs while it is in the page. */
import { createView } from "./element/view.js";
import { type Emitter, emit } from "./events.js";
import { Lens, type LensEvents } from "./lens.js";
import { highlightsOf, Overlay } from "./overlay/overlay.js";
import type { LensOptions } from "./types.js";

const FORWARDED = ["frame", "enter", "leave"] as const;
type ElementEvents = Pick<LensEvents, (typeof FORWARDED)[number] | "error">;

/** Servers that render pages import this too, and have no DOM. */
const Base = (globalThis.HTMLElement ?? Object) as new () => Emitter<ElementEvents> & HTMLElement;

/**
 * Attributes: `barcodes` and `markers`, each empty or a list of formats or families; `backend`;
 * `facing="user"`; and `paused`, which releases the camera.
 */
export class ShaderLensElement extends Base {
  static readonly observedAttributes = ["barcodes", "markers", "backend", "facing", "paused"];

  readonly #view = createView(this);
  readonly #overlay = new Overlay(this.#view.canvas, this.#view.video);
  #opening?: Promise<Lens>;
  #lens?: Lens;

  constructor() {
    super();
    const { torch, nextCamera, retry } = this.#view;
    torch.onclick = () => this.#reporting(this.#lens?.camera.setTorch(!this.#lens.camera.torch));
    nextCamera.onclick = () => this.#reporting(this.#chooseNextCamera());
    retry.onclick = () => this.#restart();
  }

  /** The lens behind the element, once it has opened. */
  get lens(): Lens | undefined {
    return this.#lens;
  }

  get paused(): boolean {
    return this.hasAttribute("paused");
  }

  set paused(paused: boolean) {
    this.toggleAttribute("paused", paused);
  }

  connectedCallback(): void {
    this.#restart();
  }

  disconnectedCallback(): void {
    this.#lens?.close();
    this.#lens = this.#opening = undefined;
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (!this.#opening || before === after) return;
    if (!this.#lens || name === "backend") this.#restart();
    else if (name === "paused" || name === "facing") this.#reporting(this.#startOrStop(this.#lens));
    else this.#reporting(this.#lens.configure(this.#options()));
  }

  #options(): LensOptions {
    const job = (attribute: string, list: string) => {
      const names = this.getAttribute(attribute)?.match(/[^\s,]+/g);
      return names ? { [list]: names } : this.hasAttribute(attribute) || undefined;
    };
    const backend = (this.getAttribute("backend") ?? "auto") as LensOptions["backend"];
    return { barcodes: job("barcodes", "formats"), markers: job("markers", "families"), backend };
  }

  #restart(): void {
    this.disconnectedCallback();
    this.#view.notice.hidden = true;
    const opening = Lens.create(this.#options());
    this.#opening = opening;
    opening.then(
      (lens) => (this.#opening === opening ? this.#adopt(lens) : lens.close()),
      (error) => this.#opening === opening && this.#report(error),
    );
  }

  #adopt(lens: Lens): void {
    this.#lens = lens;
    for (const type of FORWARDED) lens.addEventListener(type, ({ detail }) => emit(this, type, detail));
    lens.addEventListener("error", ({ detail }) => this.#report(detail));
    lens.addEventListener("move", ({ detail }) => this.#overlay.draw(highlightsOf(detail)));
    lens.camera.addEventListener("change", () => this.#showCamera(lens));
    this.#reporting(this.#startOrStop(lens));
  }

  async #startOrStop(lens: Lens): Promise<void> {
    const facingMode = this.getAttribute("facing");
    if (this.paused) lens.stop();
    else await lens.start(this.#view.video, facingMode ? { facingMode } : {});
  }

  async #showCamera({ camera }: Lens): Promise<void> {
    const { video, torch, nextCamera, notice } = this.#view;
    this.#overlay.clear();
    video.classList.toggle("mirrored", camera.facesUser);
    torch.hidden = camera.torch === undefined;
    torch.ariaPressed = String(camera.torch ?? false);
    if (camera.id !== undefined) notice.hidden = true;
    nextCamera.hidden = (await camera.list()).length < 2 || camera.id === undefined;
  }

  async #chooseNextCamera(): Promise<void> {
    const camera = this.#lens?.camera;
    const ids = (await camera?.list())?.map(({ id }) => id) ?? [];
    const next = ids[(ids.indexOf(camera?.id ?? "") + 1) % ids.length];
    if (next) await camera?.choose(next);
  }

  #reporting(work?: Promise<void>): void {
    work?.catch((error) => this.#report(error));
  }

  /** The message is shown only when there is no camera picture to show. */
  #report(error: Error): void {
    this.#view.notice.hidden = this.#lens?.camera.id !== undefined;
    this.#view.message.textContent = error.message;
    emit(this, "error", error);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "shader-lens": ShaderLensElement;
  }
}

if (globalThis.customElements && !customElements.get("shader-lens")) {
  customElements.define("shader-lens", ShaderLensElement);
}
