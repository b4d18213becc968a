/** Picks the frames for a calibration while a user moves the camera over a sheet, and says what to do next. */
import type { Point, Result } from "../../lib/index.js";
import { centroid } from "../../lib/points.js";

export const VIEWS_NEEDED = 8;
const MIN_MARKERS = 4;
/** A frame is sharp enough if the sheet has moved less than this since the last, as a share of the picture. */
const STEADY = 0.006;
/** The cosines of 15°, which is the least lean that tells the focal length, and of 12°, between two views. */
const LEANING = 0.966;
const SAME_LEAN = 0.978;
/** The sheet is in another place once its centre has moved by this share of the picture. */
const SAME_PLACE = 0.15;
/** The last views must bring the sheet to each quarter of the picture, where a lens distorts most. */
const QUARTERS = ["top left", "top right", "bottom left", "bottom right"];

interface View {
  result: Result;
  /** Both from 0 to 1. */
  centre: Point;
  normal: number[];
}

function mean(rows: readonly (readonly number[])[]): number[] {
  return (rows[0] ?? []).map((_, axis) => rows.reduce((sum, row) => sum + (row[axis] ?? 0), 0) / rows.length);
}

const cosine = (a: number[], b: number[]) =>
  a.reduce((sum, value, axis) => sum + value * (b[axis] ?? 0), 0) / Math.hypot(...a) / Math.hypot(...b);
const distance = ({ centre: a }: View, { centre: b }: View) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const quarterOf = ({ centre: [x, y] }: View) => QUARTERS[Number(x > 0.5) + 2 * Number(y > 0.5)];

export class Views {
  #kept: View[] = [];
  #last?: View;

  get results(): Result[] {
    return this.#kept.map(({ result }) => result);
  }

  /** Keeps `result` if it adds something. Returns what the user should do next. */
  offer(result: Result, family: string): string {
    const { width, height } = result;
    const markers = result.markers.filter((marker) => marker.family === family);
    const poses = markers.flatMap(({ pose }) => pose ?? []);
    if (poses.length < MIN_MARKERS)
      return "Point the camera at the sheet, so that four or more markers show.";
    const [x, y] = centroid(markers.flatMap(({ corners }) => corners));
    const normal = mean(poses.map(({ rotation }) => rotation.map((row) => row[2])));
    const [last, view]: [View | undefined, View] = [
      this.#last,
      { result, centre: [x / width, y / height], normal },
    ];
    this.#last = view;
    const first = this.#kept[0]?.result ?? result;
    if (first.width !== width || first.height !== height) return "Hold the phone the same way up as before.";
    if (first.intrinsics?.zoom !== result.intrinsics?.zoom) return "Set the zoom as it was before.";

    const missing = QUARTERS.filter((quarter) => !this.#kept.some((kept) => quarterOf(kept) === quarter));
    const isUrgent = missing.length >= VIEWS_NEEDED - this.#kept.length;
    const isKnown = (kept: View) =>
      cosine(kept.normal, normal) > SAME_LEAN && distance(kept, view) < SAME_PLACE;
    if (isUrgent && !missing.includes(quarterOf(view) ?? ""))
      return `Bring the sheet to the ${missing[0]} of the picture.`;
    if (Math.abs(cosine(normal, [0, 0, 1])) > LEANING) return "Look at the sheet at a slant, of about 30°.";
    if (!isUrgent && this.#kept.some(isKnown)) return "Good. Now look at it from another side.";
    if (last && distance(last, view) < STEADY) this.#kept.push(view);
    return "Hold still.";
  }
}
