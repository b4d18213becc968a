/** Shows the camera or a picture, runs the open tab's jobs on it, and draws the results. */
import { Emitter, emit } from "../../lib/events.js";
import { type Camera, highlightsOf, Lens, Overlay, type Progress, type Result } from "../../lib/index.js";
import { beep, unlockBeepOnGestures, vibrate } from "../../lib/scanning/feedback.js";
import { byId } from "../dom.js";
import type { LensSettings, Panel, Shell } from "../panel.js";
import { explain } from "../problem.js";
import { BACKEND } from "./backend.js";
import { findGpu } from "./gpu.js";
import { addSound } from "./sound.js";
import { isShown, loading, report, setProgress, setStatus } from "./status.js";
import { rasterize } from "./svg.js";
import { say } from "./toast.js";

interface ViewerEvents {
  /** The lens has been created. */
  lens: Lens;
  /** `hasGpu` has changed. */
  gpu: null;
  /** `media` has changed. */
  media: null;
  result: Result;
}

export class Viewer extends Emitter<ViewerEvents> implements Shell {
  readonly sound = addSound(say);
  readonly say = say;
  media: HTMLVideoElement | HTMLImageElement | undefined;
  lens: Lens | undefined;
  hasGpu: boolean | undefined;
  /** While set, the camera plays on but no frame is searched. */
  isResting = false;

  readonly #video = byId("video", HTMLVideoElement);
  readonly #image = byId("picture", HTMLImageElement);
  readonly #canvas = byId("overlay", HTMLCanvasElement);
  #overlay = new Overlay(this.#canvas, this.#video);
  #opening: Promise<Lens> | undefined;
  #findingGpu: Promise<void> | undefined;
  #panel: Panel | undefined;
  #picture: Blob | undefined;
  #result: Result | undefined;
  /** For a lens that has yet to open. */
  #countMap: Uint32Array | undefined;
  #isIdle = true;
  #isInspecting = false;
  /** Serial numbers of the latest source, picture and search, by which an answer that comes too late is dropped. */
  #sources = 0;
  #pictures = 0;
  #searches = 0;

  constructor() {
    super();
    unlockBeepOnGestures(() => !this.sound.muted, new AbortController().signal);
    // Labels keep clear of messages, so those move them too.
    const resizing = new ResizeObserver(() => this.redraw());
    for (const element of [this.#canvas, ...byId("notes", HTMLElement).children]) resizing.observe(element);
    this.#canvas.addEventListener("click", (event) => {
      if (this.#result) this.#panel?.onTap?.(this.#overlay.toSource(event), this.#result);
    });
  }

  get camera(): Camera | undefined {
    return this.media === this.#video ? this.lens?.camera : undefined;
  }

  /** Whether the lens is being downloaded. */
  get isLoading(): boolean {
    return this.#opening !== undefined && !this.lens;
  }

  signal(): void {
    vibrate();
    if (!this.sound.muted) beep();
  }

  open(panel: Panel): void {
    this.#panel?.onHide?.();
    this.#panel = panel;
    byId("layer", HTMLElement).replaceChildren(panel.layer ?? "");
    panel.onShow?.();
    this.sound.stop();
    this.#draw(undefined);
    this.#noteLackOfGpu();
    this.refresh();
  }

  set isInspecting(on: boolean) {
    this.#isInspecting = on;
    this.refresh();
  }

  async startCamera(): Promise<void> {
    const source = ++this.#sources;
    setStatus("camera");
    try {
      const lens = await this.#openLens();
      if (source !== this.#sources) return;
      await lens.start(this.#video);
      if (source === this.#sources) this.#show(this.#video);
    } catch (error) {
      if (source === this.#sources && !isShown(error)) this.#closeFor(error);
    }
  }

  /** A file that cannot be shown leaves things as they were. */
  async showPicture(file: Blob): Promise<void> {
    const [source, offer] = [this.#sources, ++this.#pictures];
    const isWanted = () => source === this.#sources && offer === this.#pictures;
    let url = "";
    try {
      const picture = file.type === "image/svg+xml" ? await rasterize(file) : file;
      // The search comes first because it refuses a huge picture from its header.
      const lens = await this.#openLens();
      const searches = this.#searches;
      const jobs = await this.#configure(lens, this.#panel?.jobs());
      const result = await loading("picture", lens.detect(picture, jobs ?? { barcodes: false }));
      if (!isWanted()) return;
      url = this.#image.src = URL.createObjectURL(picture);
      await this.#image.decode();
      if (!isWanted()) return;
      this.#sources++;
      lens.stop();
      const isCurrent = searches === this.#searches;
      this.#show(this.#image, picture);
      if (isCurrent) this.#deliver(result, true);
      else this.refresh();
    } catch (error) {
      if (isWanted()) report(error);
    } finally {
      URL.revokeObjectURL(url);
    }
  }

  /** Releases the camera or the picture, and goes back to the start. */
  close(): void {
    this.#sources++;
    this.lens?.stop();
    this.#show(undefined);
  }

  refresh(): void {
    const [wanted, picture, search] = [this.#panel?.jobs(), this.#picture, ++this.#searches];
    this.#isIdle = !wanted || this.#lacksGpu();
    // Warming the lens up before it is needed makes the first result quick, but the synth can do without.
    if (this.#isIdle || (!this.media && this.#panel?.worksAlone)) return;
    const run = async () => {
      const lens = await this.#openLens();
      const jobs = search === this.#searches && (await this.#configure(lens, wanted));
      const result = jobs && picture && (await loading("picture", lens.detect(picture, jobs)));
      if (result && search === this.#searches) this.#deliver(result, true);
    };
    run().catch(report);
  }

  restartCount(countMap?: Uint32Array): void {
    this.#countMap = countMap;
    this.lens?.restartCount(countMap).catch(report);
  }

  redraw(): void {
    this.#draw(this.#result);
  }

  #openLens(): Promise<Lens> {
    this.#opening ??= loading("lens", this.#createLens(), () => this.#retry()).catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  #retry(): void {
    this.#openLens().then(() => this.refresh(), report);
  }

  async #createLens(): Promise<Lens> {
    const onProgress = ({ loadedBytes, totalBytes }: Progress) =>
      setProgress("lens", loadedBytes / totalBytes);
    const lens = await Lens.create({ backend: BACKEND, onProgress });
    // A video that is still hidden would be searched whole, beyond what the screen is about to show.
    lens.skipFrameWhen = () => !this.camera || this.#isIdle || this.isResting || this.sound.isStarving;
    lens.addEventListener("frame", ({ detail }) => this.#deliver(detail, false));
    lens.addEventListener("move", ({ detail }) => this.#draw(this.#isIdle ? undefined : detail));
    lens.addEventListener("error", ({ detail: error }) => {
      if (this.camera && !lens.scanning) this.#closeFor(error);
      // The lens keeps trying to get its camera back, and the picture is blank until it has.
      else if (this.camera && !lens.camera.id) setStatus("camera", { text: explain(error) });
      else report(error);
    });
    lens.addEventListener("backend", ({ detail }) => this.#learn(detail !== "cpu"));
    lens.camera.addEventListener("change", () => {
      this.#video.classList.toggle("mirrored", lens.camera.facesUser);
      if (lens.camera.id) setStatus("camera");
      if (this.camera?.id) this.refresh();
    });
    this.lens = lens;
    this.restartCount(this.#countMap);
    emit(this, "lens", lens);
    return lens;
  }

  /** Sets the lens to as much of `wanted` as this device can do, and returns that. Barcodes wait for no GPU. */
  async #configure(lens: Lens, wanted: LensSettings | undefined): Promise<LensSettings | undefined> {
    if (!wanted) return undefined;
    const panel = this.#panel;
    if (!wanted.barcodes) await loading("lens", this.#findGpu(lens), () => this.#retry());
    else if (wanted.markers) this.#findGpu(lens).catch(() => {});
    if (panel !== this.#panel || this.#lacksGpu()) return undefined;
    const jobs = this.hasGpu ? wanted : { ...wanted, markers: false };
    lens.inspecting = this.#isInspecting || (panel?.stages ?? false);
    await lens.configure(jobs);
    return jobs;
  }

  #findGpu(lens: Lens): Promise<void> {
    const forget = (error: unknown) => {
      this.#findingGpu = undefined;
      throw error;
    };
    this.#findingGpu ??= findGpu(lens).then((hasGpu) => this.#learn(hasGpu), forget);
    return this.#findingGpu;
  }

  #learn(hasGpu: boolean): void {
    if (hasGpu === this.hasGpu) return;
    this.hasGpu = hasGpu;
    emit(this, "gpu");
    this.#noteLackOfGpu();
    if (this.#lacksGpu()) this.#panel?.onShow?.();
    this.refresh();
  }

  /** Whether the open tab's search cannot be done on this device. */
  #lacksGpu(): boolean {
    const jobs = this.#panel?.jobs();
    return this.hasGpu === false && jobs !== undefined && !jobs.barcodes;
  }

  #noteLackOfGpu(): void {
    byId("no-gpu", HTMLElement).hidden = !this.#lacksGpu() || this.#panel?.worksAlone === true;
  }

  #closeFor(error: unknown): void {
    this.close();
    setStatus("camera", { text: `${explain(error)} You can scan a picture instead.` });
  }

  #show(media: Viewer["media"], picture?: Blob): void {
    this.media = media;
    this.#picture = picture;
    this.#searches++;
    this.#video.hidden = media !== this.#video;
    this.#image.hidden = media !== this.#image;
    if (!picture) this.#image.removeAttribute("src");
    if (media) this.#overlay = new Overlay(this.#canvas, media);
    this.#overlay.avoid = [...document.querySelectorAll("#stage > header > *, #notes > *, #dock > *")];
    this.#draw(undefined);
    this.sound.stop();
    setStatus("camera");
    emit(this, "media");
    this.#panel?.onShow?.();
    if (media === this.#video) this.refresh();
  }

  #deliver(result: Result, isStill: boolean): void {
    if (!this.#isIdle) this.#panel?.onResult?.(result);
    if (!this.#isIdle && !isStill) this.sound.frame(result);
    emit(this, "result", result);
    for (const { image } of result.stages) image?.close();
    if (isStill) this.#draw(result);
  }

  #draw(result: Result | undefined): void {
    this.#result = this.media && result;
    if (!this.#result) this.#overlay.clear();
    else if (this.#panel?.draw) this.#panel.draw(this.#overlay, this.#result);
    else this.#overlay.draw(highlightsOf(this.#result));
  }
}
