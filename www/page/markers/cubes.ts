/** A cube and axes on each marker. */
import {
  type Marker,
  modelViewMatrix,
  type Overlay,
  type Point,
  projectionMatrix,
  type Result,
} from "../../lib/index.js";

/** In the marker's axes, and in its sides. */
type Place = readonly [number, number, number];
type Project = (place: Place) => Point;

const RING = [
  [-0.5, 0.5],
  [0.5, 0.5],
  [0.5, -0.5],
  [-0.5, -0.5],
] as const;
/** The top and the four walls. */
const FACES: Place[][] = [
  RING.map(([x, y]) => [x, y, 1]),
  ...RING.map(([x, y]): Place[] => [
    [x, y, 0],
    [y, -x, 0],
    [y, -x, 1],
    [x, y, 1],
  ]),
];
const AXES: [Place, string][] = [
  [[0.9, 0, 0], "#ff453a"],
  [[0, 0.9, 0], "#30d158"],
  [[0, 0, 1.4], "#2f8bff"],
];
/** The golden angle keeps any few consecutive ids far apart in hue. */
const HUE_STEP_DEGREES = 137.508;
const FACE_OPACITY = 0.28;
const EDGE_PX = 2;
const AXIS_PX = 3;

export function colorOf(id: number): string {
  return `hsl(${Math.round(id * HUE_STEP_DEGREES) % 360} 90% 62%)`;
}

/** @param size the side of a marker that the poses were computed with */
export function drawCubes(overlay: Overlay, result: Result, size: number): void {
  const { context, project } = overlay.begin();
  const depth = ({ pose }: Marker) => pose?.translation[2] ?? 0;
  for (const marker of [...result.markers].sort((a, b) => depth(b) - depth(a))) {
    const toPicture = projector(marker, result, size);
    if (toPicture) drawCube(context, (place) => project(toPicture(place)), marker.id);
  }
}

/** From a marker's axes to the picture, unless its cube would reach behind the camera. */
function projector({ pose, corners }: Marker, result: Result, size: number): Project | undefined {
  if (!pose || pose.translation[2] < 2 * size) return undefined;
  const toClip = new DOMMatrix(projectionMatrix(result)).multiply(new DOMMatrix(modelViewMatrix(pose)));
  const project: Project = ([x, y, z]) => {
    const clip = toClip.transformPoint({ x: x * size, y: y * size, z: z * size });
    return [((1 + clip.x / clip.w) * result.width) / 2, ((1 - clip.y / clip.w) * result.height) / 2];
  };
  // In video the corners have been carried to the frame on screen, which is newer than the pose.
  const base = RING.map(([x, y]) => project([x, y, 0]));
  const mean = (points: readonly Point[], axis: 0 | 1) =>
    points.reduce((sum, point) => sum + point[axis], 0) / 4;
  const [dx, dy] = [mean(corners, 0) - mean(base, 0), mean(corners, 1) - mean(base, 1)];
  return (place) => {
    const [x, y] = project(place);
    return [x + dx, y + dy];
  };
}

function drawCube(context: CanvasRenderingContext2D, project: Project, id: number): void {
  const trace = (places: readonly Place[]) => {
    context.beginPath();
    for (const place of places) context.lineTo(...project(place));
    context.closePath();
  };
  const color = colorOf(id);
  Object.assign(context, { lineJoin: "round", lineWidth: EDGE_PX, strokeStyle: color, fillStyle: color });
  for (const face of FACES) {
    trace(face);
    context.globalAlpha = FACE_OPACITY;
    context.fill();
    context.globalAlpha = 1;
    context.stroke();
  }
  context.lineWidth = AXIS_PX;
  for (const [tip, axisColor] of AXES) {
    trace([[0, 0, 0], tip]);
    context.strokeStyle = axisColor;
    context.stroke();
  }
  Object.assign(context, {
    font: "700 14px system-ui, sans-serif",
    textAlign: "center",
    strokeStyle: "#000b",
  });
  const top = FACES.flat()
    .map(project)
    .reduce((a, b) => (b[1] < a[1] ? b : a));
  context.strokeText(`#${id}`, top[0], top[1] - 2 * AXIS_PX);
  context.fillText(`#${id}`, top[0], top[1] - 2 * AXIS_PX);
}
