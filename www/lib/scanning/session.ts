/** Turns a video's results into events: what entered, what was scanned, what left. */
import { emit } from "../events.js";
import type { ScanSettings } from "../options.js";
import { centroid } from "../points.js";
import type { Point, Result, Scan, Sighting, VideoResult } from "../types.js";
import { codeAt } from "./aim.js";
import { beep, vibrate } from "./feedback.js";
import { type HeldPicture, KeptFrame } from "./kept-frame.js";
import { type Area, cornersOf, WHOLE } from "./region.js";
import { Selector } from "./selector.js";

/** A frame that has been searched. */
export interface Searched {
  result: Result;
  timeMs: number;
  area: Area;
  /** With `keepFrame`. The session closes it. */
  picture?: HeldPicture;
}

export class Session {
  readonly #target: EventTarget;
  readonly #settings: () => ScanSettings;
  #selector = new Selector();
  /** What has entered and not yet left, by track. */
  readonly #inView = new Map<number, Sighting>();
  #last?: { result: VideoResult; codes: Scan[]; frame: KeptFrame };

  constructor(target: EventTarget, settings: () => ScanSettings) {
    this.#target = target;
    this.#settings = settings;
  }

  /**
   * Sends a frame's events. A listener may stop or pause the lens at the first code, and then hears of no other.
   * @param complete gives the result as listeners get it, and is asked only if they will
   */
  announce({ result, timeMs, area, picture }: Searched, complete: (result: Result) => Result): VideoResult {
    this.#last?.frame.close();
    const frame = new KeptFrame(picture);
    const last = { result: { ...result, timeMs, scanned: [] } as VideoResult, codes: [] as Scan[], frame };
    this.#last = last;
    const goesOn = () => this.#last === last;

    for (const sighting of (result.left ?? []) as Sighting[]) this.#leave({ ...sighting, timeMs });
    for (const entered of (result.entered ?? []) as Sighting[]) {
      if (!goesOn()) return last.result;
      const sighting = { ...entered, timeMs };
      this.#inView.set(sighting.trackId, sighting);
      emit(this.#target, "enter", frame.giveTo(sighting));
    }
    if (!goesOn()) return last.result;

    const settings = this.#settings();
    const corners = cornersOf(area.region ?? area.shown ?? WHOLE).map(
      ([x, y]): Point => [x * result.width, y * result.height],
    );
    last.codes = result.barcodes
      .map((code) => ({ ...code, timeMs }) as Scan)
      .filter(({ trackId }) => this.#inView.has(trackId));
    const point = centroid(corners);
    const { due, aim } = this.#selector.select(result, last.codes, point, timeMs, settings);
    const viewfinder = { ...(settings.scanRegion && { corners }), ...(aim && { aim }) };
    const scanned: Scan[] = [];
    last.result = { ...last.result, scanned, ...((aim || settings.scanRegion) && { viewfinder }) };
    for (const scan of due) {
      if (!scan.replaces && scanned.every(({ replaces }) => replaces)) this.#giveFeedback();
      scanned.push(scan);
      emit(this.#target, scan.replaces ? "addon" : "scan", frame.giveTo(scan));
      if (!goesOn()) return last.result;
    }

    const told = frame.lendTo(complete(last.result) as VideoResult);
    emit(this.#target, "frame", told);
    return told;
  }

  /**
   * Scans the code at `point`, or the one that is aimed at.
   * @param shown the last result, with its corners where the user sees them
   */
  pick(point?: Point, shown?: Result): Scan | undefined {
    if (!this.#last) return undefined;
    const { result, codes, frame } = this.#last;
    const { trackId } = (point ? codeAt(shown ?? result, point) : result.viewfinder?.aim) ?? {};
    const code = codes.find((code) => code.trackId === trackId);
    if (!code) return undefined;
    this.#selector.record(code, true);
    this.#giveFeedback();
    const scan = frame.giveTo(code);
    emit(this.#target, "scan", scan);
    return scan;
  }

  /** Forgets what has been scanned. */
  rescan(): void {
    this.#selector = new Selector();
  }

  /** Everything leaves, after a break in the video. */
  interrupt(): void {
    this.#last?.frame.close();
    this.#last = undefined;
    for (const sighting of [...this.#inView.values()]) this.#leave(sighting);
  }

  #leave(sighting: Sighting): void {
    this.#selector.drop(sighting.trackId);
    if (this.#inView.delete(sighting.trackId)) emit(this.#target, "leave", sighting);
  }

  #giveFeedback(): void {
    const settings = this.#settings();
    if (settings.beep) beep();
    if (settings.vibrate) vibrate();
  }
}
