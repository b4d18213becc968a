/** Poses as WebGL and three.js take them: 4×4, column by column, for a camera that looks down -z with y up. */
import type { Pose, Result } from "./types.js";

/** From the marker's axes to the camera's, in metres. In three.js: `object.matrix.fromArray(…)`. */
export function modelViewMatrix({
  rotation: [right, down, forward],
  translation: [x, y, z],
}: Pose): number[] {
  const columns = ([0, 1, 2] as const).flatMap((axis) => [right[axis], -down[axis], -forward[axis], 0]);
  return [...columns, x, -y, -z, 1];
}

/**
 * The projection that lays a viewport exactly over the picture of `result`. It has no lens distortion.
 * In three.js: `camera.projectionMatrix.fromArray(…)`.
 * @param near the nearest depth that is drawn, in metres
 */
export function projectionMatrix(
  { intrinsics, width, height }: Pick<Result, "intrinsics" | "width" | "height">,
  near = 0.01,
  far = 100,
): number[] {
  if (!intrinsics) throw new TypeError("This result has no intrinsics: turn on the markers job.");
  if (!(near > 0 && far > near && Number.isFinite(far))) throw new RangeError("Expected 0 < near < far.");
  const { fx, fy, cx, cy } = intrinsics;
  // OpenCV's principal point counts from the first pixel's centre, and clip space from its corner.
  const [shiftX, shiftY] = [1 - (2 * cx + 1) / width, (2 * cy + 1) / height - 1];
  return [
    [(2 * fx) / width, 0, 0, 0],
    [0, (2 * fy) / height, 0, 0],
    [shiftX, shiftY, (near + far) / (near - far), -1],
    [0, 0, (2 * near * far) / (near - far), 0],
  ].flat();
}
