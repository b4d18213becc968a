/** A cube and axes on each marker. */
import {
  type Marker,
  modelViewMatrix,
  type Overlay,
  type Point,
  projectionMatrix,
  type Result,
} from "../../lib/index.js";
import { centroid } from "../../lib/points.js";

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
/** A cube is lowered so as to rise no more than this share of the way to the camera. */
const MAX_RISE = 0.4;
const LABEL_PX = 14;
const FACE_OPACITY = 0.28;
const EDGE_PX = 2;
const AXIS_PX = 3;

export function colorOf(id: number): string {
  return `hsl(${Math.round(id * HUE_STEP_DEGREES) % 360} 90% 68%)`;
}

/** @param size the side of a marker that the poses were computed with */
export function drawCubes(overlay: Overlay, result: Result, size: number): void {
  const { context, project } = overlay.begin();
  const depth = ({ pose }: Marker) => pose?.translation[2] ?? 0;
  const labels: Parameters<typeof drawId>[] = [];
  for (const marker of [...result.markers].sort((a, b) => depth(b) - depth(a))) {
    const color = colorOf(marker.id);
    Object.assign(context, { lineJoin: "round", lineWidth: EDGE_PX, strokeStyle: color, fillStyle: color });
    const outline = marker.corners.map(project);
    trace(context, outline);
    context.stroke();
    const toPicture = projector(marker, result, size);
    const toScreen = toPicture && ((place: Place) => project(toPicture(place)));
    if (toScreen) drawCube(context, toScreen);
    const drawn = toScreen ? FACES.flat().map(toScreen) : outline;
    labels.push([context, marker.id, drawn, project(centroid(marker.corners))]);
  }
  for (const label of labels) drawId(...label);
}

/** From a marker's axes to the picture, if it has a pose. */
function projector({ pose, corners }: Marker, result: Result, size: number): Project | undefined {
  if (!pose) return undefined;
  const height = Math.min(size, MAX_RISE * pose.translation[2]);
  const toClip = new DOMMatrix(projectionMatrix(result)).multiply(new DOMMatrix(modelViewMatrix(pose)));
  const project: Project = ([x, y, z]) => {
    const clip = toClip.transformPoint({ x: x * size, y: y * size, z: z * height });
    return [((1 + clip.x / clip.w) * result.width) / 2, ((1 - clip.y / clip.w) * result.height) / 2];
  };
  // In video the corners have been carried to the frame on screen, which is newer than the pose.
  const [seen, posed] = [centroid(corners), centroid(RING.map(([x, y]) => project([x, y, 0])))];
  const [dx, dy] = [seen[0] - posed[0], seen[1] - posed[1]];
  return (place) => {
    const [x, y] = project(place);
    return [x + dx, y + dy];
  };
}

function trace(context: CanvasRenderingContext2D, points: readonly Point[]): void {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.closePath();
}

function drawCube(context: CanvasRenderingContext2D, project: Project): void {
  for (const face of FACES) {
    trace(context, face.map(project));
    context.globalAlpha = FACE_OPACITY;
    context.fill();
    context.globalAlpha = 1;
    context.stroke();
  }
  context.lineWidth = AXIS_PX;
  for (const [tip, color] of AXES) {
    trace(context, [project([0, 0, 0]), project(tip)]);
    context.strokeStyle = color;
    context.stroke();
  }
}

/** Above what is `drawn`, or if that reaches the edge of the screen, at the marker's `centre`. */
function drawId(context: CanvasRenderingContext2D, id: number, drawn: Point[], centre: Point): void {
  const top = drawn.reduce((a, b) => (b[1] < a[1] ? b : a));
  const fits = top[1] > 5 * LABEL_PX && top[0] > LABEL_PX && top[0] < context.canvas.clientWidth - LABEL_PX;
  const [x, y] = fits ? top : centre;
  const font = `700 ${LABEL_PX}px system-ui, sans-serif`;
  Object.assign(context, { font, textAlign: "center", lineWidth: AXIS_PX, strokeStyle: "#000b" });
  context.fillStyle = colorOf(id);
  context.strokeText(`#${id}`, x, y - 2 * AXIS_PX);
  context.fillText(`#${id}`, x, y - 2 * AXIS_PX);
}
