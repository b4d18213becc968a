/** What a place in the picture sounds like. */
import type { Quad, Result } from "../../lib/index.js";
import { centroid } from "../../lib/points.js";
import type { Controls } from "../../lib/synth.js";
import { frequencyOf } from "./pitch.js";

type Size = Pick<Result, "width" | "height">;

/** A marker's id picks one of these in turn. All of them sustain. */
const MARKER_PATCHES = ["sine", "triangle", "square", "saw", "fm", "am", "wavetable", "pad"];
/** A minor pentatonic from 220 Hz at the bottom to 880 Hz at the top: any markers make a chord. */
const MARKER_KEYS = [57, 60, 62, 64, 67, 69, 72, 74, 76, 79, 81];
/** A marker keeps its note until it is this many steps from it, so a shaky hand does not trill. */
const STICKY_STEPS = 0.7;
/** Gain follows apparent size, and so falls with distance as sound does. The floor keeps it audible. */
const MARKER_GAIN = { floor: 0.03, perFrameSide: 0.6, most: 0.3 };

/** The aiming tone climbs two octaves from a corner of the picture to its centre. */
const AIM = { cornerHz: 300, octaves: 2, gain: 0.08 };
/** The localizer's score for most codes is above this, and for most print below. */
const AIM_MIN_SCORE = 0.45;

/** The centre of `corners`, from -1 to 1 rightwards and upwards. */
function placeOf(corners: Quad, { width, height }: Size): { x: number; y: number } {
  const [x, y] = centroid(corners);
  const within = (value: number) => Math.max(-1, Math.min(1, value));
  return { x: within((2 * x) / width - 1), y: within(1 - (2 * y) / height) };
}

export function markerPatch(id: number): string | undefined {
  return MARKER_PATCHES[id % MARKER_PATCHES.length];
}

/** Height picks the pitch, left and right the pan, turning the timbre, and nearness the loudness. */
export function markerControls(corners: Quad, size: Size, previous?: Controls): Controls {
  const { x, y } = placeOf(corners, size);
  const step = ((y + 1) / 2) * (MARKER_KEYS.length - 1);
  const pitches = MARKER_KEYS.map(frequencyOf);
  const kept = pitches.find(
    (hz, index) => hz === previous?.frequency && Math.abs(index - step) < STICKY_STEPS,
  );

  const [[x0, y0], [x1, y1], [x2, y2]] = corners;
  const side = Math.max(Math.hypot(x1 - x0, y1 - y0), Math.hypot(x2 - x1, y2 - y1));
  const share = side / Math.min(size.width, size.height);
  return {
    frequency: kept ?? pitches[Math.round(step)],
    pan: x,
    timbre: (1 - Math.cos(Math.atan2(y1 - y0, x1 - x0))) / 2,
    gain: Math.min(MARKER_GAIN.most, MARKER_GAIN.floor + MARKER_GAIN.perFrameSide * share),
  };
}

/** The tone for the unread code nearest the centre, unless a code that was read is nearer still. */
export function aimControls(
  result: Pick<Result, "width" | "height" | "regions" | "barcodes">,
): Controls | undefined {
  const offset = ({ corners }: { corners: Quad }) => {
    const { x, y } = placeOf(corners, result);
    return Math.hypot(x, y) / Math.SQRT2;
  };
  const likely = result.regions.filter(({ score }) => score >= AIM_MIN_SCORE);
  const [nearest] = likely.sort((a, b) => offset(a) - offset(b));
  if (!nearest || result.barcodes.some((code) => offset(code) < offset(nearest))) return undefined;
  return {
    frequency: AIM.cornerHz * 2 ** (AIM.octaves * (1 - offset(nearest))),
    pan: placeOf(nearest.corners, result).x,
    gain: AIM.gain,
  };
}
