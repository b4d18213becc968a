/** A list of codes with a count for each, kept across reloads. */
import type { Barcode } from "../../lib/index.js";
import { Stored } from "../stored.js";

export interface Entry {
  format: string;
  text: string;
  addOn?: string;
  /** Kept only where it tells how to read the text, as for GS1. */
  symbologyId?: string;
  /** The 2D component of a GS1 Composite. */
  composite?: string;
  /** Why the text is not the whole of a message. */
  remark?: string;
  /** The payload exactly as encoded, in hexadecimal. */
  bytes: string;
  count: number;
  /** ISO 8601 times. */
  firstSeen: string;
  lastSeen: string;
}

export const LIST_VERSION = 1;
/** Far more than any shelf holds. A larger number is a code that was scanned into the field. */
export const MAX_COUNT = 999_999;

export function keyOf({ format, bytes, addOn = "", composite = "" }: Entry): string {
  return `${format} ${bytes} ${addOn} ${composite}`;
}

function parseEntries(data: unknown): Entry[] {
  const isEntry = ({ format, text, addOn = "", bytes, count, firstSeen, lastSeen }: Entry) =>
    [format, text, addOn, bytes, firstSeen, lastSeen].every((value) => typeof value === "string") &&
    Number.isInteger(count) &&
    count > 0;
  if (!Array.isArray(data) || !data.every(isEntry)) throw new TypeError("not a list of codes");
  return data;
}

function remarkOn({ readerInit, sequence, lacksComposite }: Barcode): string | undefined {
  if (readerInit) return "settings for a scanner";
  if (sequence) return `part ${sequence.index + 1}${sequence.count ? ` of ${sequence.count}` : ""}`;
  return lacksComposite ? "2D part not read" : undefined;
}

function entryOf(code: Barcode, count: number): Entry {
  const { format, text, addOn, bytes, symbologyId, gs1, composite } = code;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const now = new Date().toISOString();
  const extras = {
    addOn,
    composite,
    remark: remarkOn(code),
    symbologyId: gs1?.length ? symbologyId : undefined,
  };
  return { format, text, ...extras, bytes: hex, count, firstSeen: now, lastSeen: now };
}

/** One entry for each code, in the order of their first appearance, unless its counts cancel out. */
function summed(entries: readonly Entry[]): Entry[] {
  const sums = new Map<string, Entry>();
  for (const entry of entries) {
    const other = sums.get(keyOf(entry)) ?? { ...entry, count: 0 };
    sums.set(keyOf(entry), {
      ...other,
      count: other.count + entry.count,
      firstSeen: [other.firstSeen, entry.firstSeen].sort()[0] ?? "",
      lastSeen: [other.lastSeen, entry.lastSeen].sort()[1] ?? "",
    });
  }
  return [...sums.values()].filter(({ count }) => count > 0);
}

export class CodeList {
  readonly #stored: Stored<Entry[]>;
  /** How far each count has been lowered by hand. When the lens then withdraws a double count, that is done already. */
  readonly #lowered = new Map<string, number>();

  /** The key of the entry whose count is being typed. Scans leave it as it is. */
  typed: string | undefined;
  readonly #warn: (message: string) => void;

  constructor(name: string, warn: (message: string) => void) {
    this.#stored = new Stored(
      name,
      { version: LIST_VERSION, empty: [], parse: parseEntries, isWork: true },
      warn,
    );
    this.#warn = warn;
  }

  /** The most recently seen first. */
  get entries(): readonly Entry[] {
    return this.#stored.value;
  }

  /** The sum of the counts. */
  get total(): number {
    return this.entries.reduce((sum, { count }) => sum + count, 0);
  }

  /** Calls `listener` now, and after each change, made here or in another tab. */
  follow(listener: () => void): void {
    this.#stored.follow(listener);
  }

  /** Counts each of `codes` once more, and each of `withdrawn` once less. */
  add(codes: readonly Barcode[], withdrawn: readonly Barcode[] = []): void {
    const added = codes.map((code) => entryOf(code, 1));
    const isDue = (entry: Entry) => this.#lower(keyOf(entry), -1) === 0;
    const changes = [...added, ...withdrawn.map((code) => entryOf(code, -1)).filter(isDue)];
    const allowed = changes.filter((entry) => keyOf(entry) !== this.typed);
    if (allowed.length < changes.length) this.#warn("Seen again, but the count that you are typing stands.");
    if (allowed.length > 0) this.merge(allowed);
  }

  /** Adds `entries` on top, summing the counts of those that are listed already. */
  merge(entries: readonly Entry[]): void {
    this.#stored.update((listed) => summed([...entries, ...listed]));
  }

  /** `count` is a whole number from 1 to `MAX_COUNT`. */
  setCount(key: string, count: number): void {
    this.#lower(key, (this.entries.find((entry) => keyOf(entry) === key)?.count ?? count) - count);
    this.#stored.update((listed) =>
      listed.map((entry) => (keyOf(entry) === key ? { ...entry, count } : entry)),
    );
  }

  /** Removes the entry with `key`, or all of them. Returns what was removed, which `merge` restores. */
  remove(key?: string): Entry[] {
    const removed = this.entries.filter((entry) => key === undefined || keyOf(entry) === key);
    if (key === undefined) this.#lowered.clear();
    const negated = removed.map((entry) => ({ ...entry, count: -entry.count }));
    this.#stored.update((listed) => summed([...listed, ...negated]));
    return removed;
  }

  /** Returns how far the count had been lowered before. */
  #lower(key: string, by: number): number {
    const before = this.#lowered.get(key) ?? 0;
    this.#lowered.set(key, Math.max(before + by, 0));
    return before;
  }
}
