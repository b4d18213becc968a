/** Carries the last result's corners to the video frame on screen, which is a little newer. */
import { centroid } from "../points.js";
import type { Point, Result } from "../types.js";

interface Placed {
  corners: readonly Point[];
  trackId?: number;
}

/** A hand keeps its speed for about this long; past it, a guess is worse than none. */
const HORIZON_MS = 250;
/** Corners jitter by about this much between frames of a still scene. */
const JITTER_PX = 1;
const STILL: Point = [0, 0];

export class Motion {
  #last?: { result: Result; timeMs: number };
  #centres = new Map<number, Point>();
  /** In pixels a millisecond, by track. */
  #velocities = new Map<number, Point>();

  /** Takes the result for the frame that was shown at `timeMs`. */
  observe(result: Result, timeMs: number): void {
    const elapsedMs = timeMs - (this.#last?.timeMs ?? timeMs);
    const before = this.#centres;
    this.#centres = new Map();
    this.#velocities = new Map();
    for (const { trackId, corners } of [...result.barcodes, ...result.markers] as Placed[]) {
      if (trackId === undefined) continue;
      const [centre, previous] = [centroid(corners), before.get(trackId)];
      this.#centres.set(trackId, centre);
      if (!previous || elapsedMs <= 0) continue;
      const [dx, dy] = [centre[0] - previous[0], centre[1] - previous[1]];
      this.#velocities.set(
        trackId,
        Math.hypot(dx, dy) > JITTER_PX ? [dx / elapsedMs, dy / elapsedMs] : STILL,
      );
    }
    this.#last = { result, timeMs };
  }

  /** The last result, with its barcodes, markers and regions where they should be at `timeMs`. */
  at(timeMs: number): Result | undefined {
    if (!this.#last) return undefined;
    const { result } = this.#last;
    const aheadMs = Math.min(timeMs - this.#last.timeMs, HORIZON_MS);
    // What has no speed of its own yet moves with the rest, since mostly it is the camera that moves.
    const common = centroid([...this.#velocities.values()]);
    const carry = <Item extends Placed>(item: Item): Item => {
      const [vx, vy] = this.#velocities.get(item.trackId ?? Number.NaN) ?? common;
      return { ...item, corners: item.corners.map(([x, y]) => [x + vx * aheadMs, y + vy * aheadMs]) };
    };
    const { barcodes, markers, regions } = result;
    return {
      ...result,
      barcodes: barcodes.map(carry),
      markers: markers.map(carry),
      regions: regions.map(carry),
    };
  }
}
