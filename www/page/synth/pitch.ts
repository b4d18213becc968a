/** Equal temperament, in MIDI's numbering: 60 is middle C and 69 is concert A. */

const NAMES = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];

export function frequencyOf(key: number): number {
  return 440 * 2 ** ((key - 69) / 12);
}

export function nameOf(key: number): string {
  return `${NAMES[key % 12]}${Math.floor(key / 12) - 1}`;
}
