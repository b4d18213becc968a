/** Checks the options that JavaScript acts on, and parts them from the jobs, which Rust checks. */
import type { Insets, JobOptions, ScanOptions } from "./types.js";

const JOBS = ["barcodes", "markers", "lines", "count"] satisfies (keyof JobOptions)[];
const SIDES = ["left", "top", "right", "bottom"] as const;
/** Longer than the ring takes to cross a code in a sweep, and short enough to feel immediate. */
const DWELL_MS = 400;

/** `ScanOptions`, checked and with their defaults. */
export interface ScanSettings {
  scanRegion?: Required<Insets>;
  /** Set in aim mode only. */
  dwellMs?: number;
  duplicateIntervalMs?: number;
  beep: boolean;
  vibrate: boolean;
  keepFrame: boolean;
}

function refuse(why: string): never {
  throw new TypeError(`Invalid options: ${why}`);
}

/** Throws a `TypeError` unless `options` is an object with no other keys than `known`. */
export function checkKeys(options: unknown, known: readonly string[], name = "the options"): void {
  if (typeof options !== "object" || !options || Array.isArray(options)) refuse(`${name} must be an object`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined)
    refuse(`"${unknown}" is unknown in ${name}. Known: ${known.join(", ") || "none"}`);
}

function flag(name: string, value: unknown = false): boolean {
  return typeof value === "boolean" ? value : refuse(`${name} must be true or false`);
}

function milliseconds(name: string, value: unknown): number | undefined {
  if (value === undefined || (typeof value === "number" && value >= 0)) return value;
  return refuse(`${name} must be a number of milliseconds, 0 or more`);
}

function insets(region: Insets): Required<Insets> {
  checkKeys(region, SIDES, "scanRegion");
  const { left = 0, top = 0, right = 0, bottom = 0 } = region;
  const areInsets = [left, top, right, bottom].every((inset) => typeof inset === "number" && inset >= 0);
  if (!areInsets || left + right >= 1 || top + bottom >= 1)
    refuse("scanRegion takes each side's inset, from 0 to 1, and must leave something between them");
  return { left, top, right, bottom };
}

function dwell(aim: ScanOptions["aim"] = false): number | undefined {
  if (typeof aim === "boolean") return aim ? DWELL_MS : undefined;
  checkKeys(aim, ["dwellMs"], "aim");
  return milliseconds("dwellMs", aim.dwellMs) ?? DWELL_MS;
}

/**
 * @param others keys that the caller deals with
 * @returns `jobs` is empty if `options` name none
 */
export function readOptions(
  options: JobOptions & ScanOptions,
  others: readonly string[],
): { jobs: JobOptions; settings: ScanSettings } {
  const { scanRegion, aim, duplicateIntervalMs, beep, vibrate, keepFrame } = options ?? {};
  const own = Object.keys({ scanRegion, aim, duplicateIntervalMs, beep, vibrate, keepFrame });
  checkKeys(options, [...JOBS, ...own, ...others]);
  return {
    jobs: Object.fromEntries(JOBS.filter((job) => job in options).map((job) => [job, options[job]])),
    settings: {
      scanRegion: scanRegion === undefined ? undefined : insets(scanRegion),
      dwellMs: dwell(aim),
      duplicateIntervalMs: milliseconds("duplicateIntervalMs", duplicateIntervalMs),
      beep: flag("beep", beep),
      vibrate: flag("vibrate", vibrate),
      keepFrame: flag("keepFrame", keepFrame),
    },
  };
}
