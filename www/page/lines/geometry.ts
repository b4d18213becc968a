/** Choosing among lines. */
import type { Line, Point } from "../../lib/index.js";
import { distanceToSegment } from "../../lib/points.js";

export function distanceToLine({ rho, theta }: Line, [x, y]: Point): number {
  return Math.abs(x * Math.cos(theta) + y * Math.sin(theta) - rho);
}

/** To the nearest of the line's segments. */
export function distanceToSegments({ segments }: Line, point: Point): number {
  return Math.min(...segments.map((segment) => distanceToSegment(segment, point)));
}

/** Two points of the line, `reach` pixels to either side of its nearest point to the origin. */
export function farEnds({ rho, theta }: Line, reach: number): [Point, Point] {
  const [cos, sin] = [Math.cos(theta), Math.sin(theta)];
  const at = (along: number): Point => [rho * cos - along * sin, rho * sin + along * cos];
  return [at(-reach), at(reach)];
}

/** The line for which `distance` is least, if that is within `limit`. */
export function nearest(lines: Line[], distance: (line: Line) => number, limit: number): Line | undefined {
  const distances = lines.map(distance);
  const least = Math.min(...distances);
  return least <= limit ? lines[distances.indexOf(least)] : undefined;
}
