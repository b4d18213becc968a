/** Which code is pointed at, and for how long it has been held there. */
import { centroid, distanceToSegment } from "../points.js";
import type { Aim, Barcode, Point, Result } from "../types.js";

type Picture = Pick<Result, "barcodes" | "width" | "height">;

/** How far beside a code a finger or the ring may be, as a share of the picture's shorter side. */
const REACH = 0.03;
/** A code that moves further than this share during the dwell is being swept over, not aimed at. */
const STEADY = 0.08;
/** The aim may slip off a code for this long, as it does in a shaking hand, and still be on it. */
const SLIP_MS = 500;

/** Zero inside the outline. */
function distance(corners: readonly Point[], [x, y]: Point): number {
  const sides = corners.map((from, index) => [from, corners[(index + 1) % corners.length] as Point] as const);
  const turns = sides.map(([[x0, y0], [x1, y1]]) => Math.sign((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)));
  const isInside = Math.abs(turns.reduce((sum, turn) => sum + turn, 0)) === sides.length;
  return isInside ? 0 : Math.min(...sides.map((side) => distanceToSegment(side, [x, y])));
}

/** The code at a point of the picture, or the nearest one just beside it. */
export function codeAt({ barcodes, width, height }: Picture, point: Point): Barcode | undefined {
  let nearest: Barcode | undefined;
  let gap = REACH * Math.min(width, height);
  for (const code of barcodes) {
    const own = distance(code.corners, point);
    if (own < gap) [nearest, gap] = [code, own];
  }
  return nearest;
}

export class Dwell {
  /** The track under the aim: where and when it came to rest, and when it was last there. */
  #resting?: { trackId?: number; centre: Point; sinceMs: number; lastMs: number };
  /** When each track that has been scanned was last aimed at. It is not scanned again until the aim has left it. */
  readonly #held = new Map<number | undefined, number>();

  /** Takes the next frame. `isNew` says that the dwell has just been completed. */
  observe(picture: Picture, point: Point, timeMs: number, dwellMs: number): { aim: Aim; isNew: boolean } {
    const code = codeAt(picture, point);
    if (code && this.#held.has(code.trackId)) this.#held.set(code.trackId, timeMs);
    for (const [trackId, lastMs] of this.#held) if (timeMs - lastMs > SLIP_MS) this.#held.delete(trackId);
    if (!code) {
      if (timeMs - (this.#resting?.lastMs ?? timeMs) > SLIP_MS) this.#resting = undefined;
      return { aim: { point, progress: 0 }, isNew: false };
    }

    const { trackId } = code;
    const centre = centroid(code.corners);
    const before = this.#resting?.trackId === trackId ? this.#resting : undefined;
    const movedPx = before ? Math.hypot(centre[0] - before.centre[0], centre[1] - before.centre[1]) : 0;
    const isSteady = before && movedPx <= STEADY * Math.min(picture.width, picture.height);
    this.#resting = { ...(isSteady ? before : { trackId, centre, sinceMs: timeMs }), lastMs: timeMs };

    const restedMs = timeMs - this.#resting.sinceMs;
    const isNew = restedMs >= dwellMs && !this.#held.has(trackId);
    if (isNew) this.hold(trackId, timeMs);
    return { aim: { point, trackId, progress: this.#held.has(trackId) ? 1 : restedMs / dwellMs }, isNew };
  }

  /** Marks a track as scanned, so that a tap is not followed by its dwell. */
  hold(trackId: number | undefined, timeMs: number): void {
    this.#held.set(trackId, timeMs);
  }
}
