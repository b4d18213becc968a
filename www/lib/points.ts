/** Plane geometry that the library and the page share. */
import type { Point } from "./types.js";

/** The mean of `points`, or the origin if there are none. */
export function centroid(points: readonly Point[]): Point {
  const along = (axis: 0 | 1) => points.reduce((sum, point) => sum + point[axis], 0) / (points.length || 1);
  return [along(0), along(1)];
}

export function distanceToSegment([[x0, y0], [x1, y1]]: readonly [Point, Point], [x, y]: Point): number {
  const [dx, dy, px, py] = [x1 - x0, y1 - y0, x - x0, y - y0];
  const along = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  return Math.hypot(px - along * dx, py - along * dy);
}
