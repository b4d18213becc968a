/**
 * Which way up a video's frames are. Safari's `new VideoFrame(video)` keeps the sensor's pixels and does not
 * say how the element turns them, and their size cannot tell: so a frame is compared with the element.
 */

/** `[a, b, c, d]` of a canvas transform: about the picture's centre, (x, y) goes to (ax + cy, bx + dy). */
export type Turn = readonly [number, number, number, number];

export const UPRIGHT: Turn = [1, 0, 0, 1];
/** Clockwise, by none to three quarters. */
const QUARTERS = [UPRIGHT, [0, 1, -1, 0], [-1, 0, 0, -1], [0, -1, 1, 0]] as const;
const MIRROR: Turn = [-1, 0, 0, 1];
const TURNS = [...QUARTERS, ...QUARTERS.map((turn) => chain(turn, MIRROR))];

/** The side of the thumbnails that are compared. */
const SIDE = 32;
/** One turn is clearly better than another if that differs this much more, and by over a grey level. */
const CLEARLY = 1.3;
/** Comparing converts a whole frame twice, so it is done seldom, but often just after the phone has turned. */
const CHECK_EVERY_MS = { settling: 150, unsure: 500, sure: 1000 };
/** Frames follow a turn of the screen within this time. */
const SETTLING_MS = 1000;

export type Frame = VideoFrame & { rotation?: number; flip?: boolean };

/** `first`, then `second`. */
export function chain([a, b, c, d]: Turn, second: Turn): Turn {
  return [...apply(second, a, b), ...apply(second, c, d)];
}

export function apply([a, b, c, d]: Turn, x: number, y: number): [number, number] {
  return [a * x + c * y, b * x + d * y];
}

export function undone([a, b, c, d]: Turn): Turn {
  return [a, c, b, d];
}

export function isUpright([a, , , d]: Turn): boolean {
  return a === 1 && d === 1;
}

/** What the browser itself does to a frame's stored pixels when it draws them. */
export function declaredTurn({ rotation = 0, flip }: Frame): Turn {
  return chain(QUARTERS[rotation / 90] ?? UPRIGHT, flip ? MIRROR : UPRIGHT);
}

let context: OffscreenCanvasRenderingContext2D | null;

function thumbnail(source: CanvasImageSource): Uint8ClampedArray {
  context ??= new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
  context?.drawImage(source, 0, 0, SIDE, SIDE);
  return context?.getImageData(0, 0, SIDE, SIDE).data ?? new Uint8ClampedArray();
}

/** The mean difference in green between `wanted` and `seen` after a `turn`. */
function difference(wanted: Uint8ClampedArray, seen: Uint8ClampedArray, turn: Turn): number {
  const middle = (SIDE - 1) / 2;
  let sum = 0;
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    const [x, y] = apply(turn, (pixel % SIDE) - middle, Math.floor(pixel / SIDE) - middle);
    sum += Math.abs((seen[4 * pixel + 1] ?? 0) - (wanted[4 * ((y + middle) * SIDE + x + middle) + 1] ?? 0));
  }
  return sum / SIDE ** 2;
}

interface Knowledge {
  /** What changes when the phone turns or the camera is swapped. */
  circumstances: string;
  turn: Turn;
  settledAtMs: number;
  checkAtMs: number;
}

const known = new WeakMap<HTMLVideoElement, Knowledge>();
/** How often the screen has turned. A half turn changes no size. */
let screenTurns = 0;

function countTurn(): void {
  screenTurns++;
}

/** The turn that makes a drawn `frame` look as `video`, whose present frame it is, does. */
export function turnOf(video: HTMLVideoElement, frame: Frame): Turn {
  const { videoWidth, videoHeight, currentSrc } = video;
  const aspects = (videoWidth - videoHeight) * (frame.displayWidth - frame.displayHeight);
  // A frame that declares its rotation is drawn upright. WebKit may gain the field before it fills it in.
  if ("rotation" in frame && aspects >= 0 && !navigator.vendor.startsWith("Apple")) return UPRIGHT;

  const stream = (video.srcObject as MediaStream | null)?.id;
  const sizes = [videoWidth, videoHeight, frame.displayWidth, frame.displayHeight];
  const circumstances = `${sizes} ${screenTurns} ${screen.orientation?.angle} ${stream ?? currentSrc}`;
  const [before, nowMs] = [known.get(video), performance.now()];
  const isSame = before?.circumstances === circumstances;
  if (isSame && nowMs < before.checkAtMs) return before.turn;

  // Adding a listener again does nothing.
  screen.orientation?.addEventListener?.("change", countTurn);
  addEventListener("orientationchange", countTurn);
  const possible = TURNS.filter(([a]) => aspects === 0 || aspects > 0 === (a !== 0));
  const [wanted, seen] = [thumbnail(video), thumbnail(frame)];
  const errors = possible.map((turn) => difference(wanted, seen, turn));
  // A blank or symmetric scene fits several turns, and then the one so far stays.
  const fitting = possible.filter((_, index) => (errors[index] ?? 0) <= CLEARLY * Math.min(...errors) + 1);
  const turn = fitting.find((turn) => turn === before?.turn) ?? fitting[0] ?? UPRIGHT;

  const settledAtMs = isSame ? before.settledAtMs : before ? nowMs + SETTLING_MS : 0;
  const steady = fitting.length > 1 ? "unsure" : "sure";
  const checkAtMs = nowMs + CHECK_EVERY_MS[nowMs < settledAtMs ? "settling" : steady];
  known.set(video, { circumstances, turn, settledAtMs, checkAtMs });
  return turn;
}
