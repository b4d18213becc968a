/** What a caller can ask of a chain's result. */
import { checkKeys } from "../options.js";
import type { ColorBlob, Corner, Decision, Harris, HsvRange } from "../wasm/vision-webgl2.js";

/** What to make of a chain's result. Any number of these share one upload and one run of the chain. */
export interface Wanted {
  bitmap?: true;
  pixels?: true;
  /** With a `stride`, only every so many rows and columns are counted, which is far quicker. */
  histogram?: { stride?: number };
  corners?: Harris;
  blobs?: { minArea?: number };
  colors?: { ranges: HsvRange[]; minArea?: number };
  ways?: true;
}

export interface Answers {
  /** For a `bitmaprenderer` canvas or `drawImage`. It never left the GPU. */
  bitmap: ImageBitmap;
  pixels: ImageData;
  /** 256 counts for a grey result, or for each of red, green and blue. */
  histogram: number[][];
  /** Harris corners, strongest first. */
  corners: Corner[];
  /** The blobs of the result's bright pixels, largest first. */
  blobs: ColorBlob[];
  /** The blobs of each range. */
  colors: ColorBlob[][];
  /** For each operator that has several ways: their times, and the one taken. */
  ways: Decision[];
}

const OPTIONS: { [Name in keyof Wanted]-?: (keyof NonNullable<Wanted[Name]>)[] } = {
  bitmap: [],
  pixels: [],
  histogram: ["stride"],
  corners: ["size", "k", "quality", "distance", "max"],
  blobs: ["minArea"],
  colors: ["ranges", "minArea"],
  ways: [],
};
/** WebAssembly would wrap these around, or take them for 0. */
const COUNTS = ["stride", "minArea"];

/** Refuses a name that is misspelt, rather than answering another question than was meant. */
export function checkWanted(wanted: Wanted): void {
  if (Object(wanted) !== wanted) throw new TypeError("Say what is wanted, such as { pixels: true }.");
  checkKeys(wanted, Object.keys(OPTIONS), "run");
  for (const [name, known] of Object.entries(OPTIONS)) {
    const options = Object(wanted[name as keyof Wanted]);
    checkKeys(options, known, name);
    const wrong = COUNTS.find((key) => options[key] !== undefined && options[key] !== options[key] >>> 0);
    if (wrong) throw new TypeError(`${name}: ${wrong} must be a whole number from 0.`);
  }
}
