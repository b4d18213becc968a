/** A list of codes with a count for each, kept across reloads. */
import type { Barcode } from "../../lib/index.js";
import { Stored } from "../stored.js";

export interface Entry {
  format: string;
  text: string;
  addOn?: string;
  /** The payload exactly as encoded, in hexadecimal. */
  bytes: string;
  count: number;
  /** ISO 8601 times. */
  firstSeen: string;
  lastSeen: string;
}

export const LIST_VERSION = 1;

export function keyOf({ format, bytes, addOn = "" }: Entry): string {
  return `${format} ${bytes} ${addOn}`;
}

/** Checks stored entries. */
export function parseEntries(data: unknown): Entry[] {
  const isEntry = (entry: Partial<Entry> | null) =>
    [entry?.format, entry?.text, entry?.addOn ?? "", entry?.bytes, entry?.firstSeen, entry?.lastSeen].every(
      (value) => typeof value === "string",
    ) && Number.isSafeInteger(entry?.count);
  if (!Array.isArray(data) || !data.every(isEntry)) throw new TypeError("not a list of codes");
  return data;
}

function entryOf({ format, text, addOn, bytes }: Barcode): Entry {
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const now = new Date().toISOString();
  return { format, text, ...(addOn && { addOn }), bytes: hex, count: 1, firstSeen: now, lastSeen: now };
}

export class CodeList {
  readonly #stored: Stored<Entry[]>;

  constructor(name: string, warn: (message: string) => void) {
    this.#stored = new Stored(name, { version: LIST_VERSION, empty: [], parse: parseEntries }, warn);
  }

  /** The most recently seen first. */
  get entries(): readonly Entry[] {
    return this.#stored.value;
  }

  /** Counts each of `codes` once more. Says whether any is new to the list. */
  add(codes: readonly Barcode[]): boolean {
    const before = this.entries.length;
    this.merge(codes.map(entryOf));
    return this.entries.length > before;
  }

  /** Adds `entries` on top, summing the counts of those that are listed already. */
  merge(entries: readonly Entry[]): void {
    const merged = new Map<string, Entry>();
    for (const entry of [...entries, ...this.entries]) {
      const other = merged.get(keyOf(entry)) ?? { ...entry, count: 0 };
      merged.set(keyOf(entry), {
        ...other,
        count: other.count + entry.count,
        firstSeen: [other.firstSeen, entry.firstSeen].sort()[0] ?? "",
        lastSeen: [other.lastSeen, entry.lastSeen].sort()[1] ?? "",
      });
    }
    this.#stored.value = [...merged.values()];
  }

  setCount(key: string, count: number): void {
    this.#stored.value = this.entries.map((entry) => (keyOf(entry) === key ? { ...entry, count } : entry));
  }

  /** Removes the entry with `key`, or all of them. Returns what was removed, which `merge` restores. */
  remove(key?: string): Entry[] {
    const entries = this.entries;
    const isRemoved = (entry: Entry) => key === undefined || keyOf(entry) === key;
    this.#stored.value = entries.filter((entry) => !isRemoved(entry));
    return entries.filter(isRemoved);
  }
}
