/** A list as a file. */
import { type Entry, LIST_VERSION } from "./list.js";

/** A spreadsheet runs a cell that starts with one of these, full-width forms included. */
const FORMULA = /^[\s\p{Cc}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;
/** It also drops leading zeros, rounds past 15 digits, and takes 12E3 for 12000 and 1-2 for a date. */
const NOT_QUITE_A_NUMBER = /^(0\d+|\d{16,}|\d+e[+-]?\d+|\d+([-/.:]\d+){1,2})$/i;

/** A quoted cell, with an apostrophe before any text that a spreadsheet would not leave as it is. */
function cell(text: string): string {
  const guard = FORMULA.test(text) || NOT_QUITE_A_NUMBER.test(text) || text.startsWith("'") ? "'" : "";
  return `"${guard}${text.replaceAll('"', '""')}"`;
}

/** The text comes first, so its quotes protect it even where the spreadsheet splits at semicolons. */
export function toCsv(entries: readonly Entry[]): string {
  const row = ({ text, format, addOn = "", count, firstSeen, lastSeen }: Entry) =>
    [cell(text), cell(format), cell(addOn), count, cell(firstSeen), cell(lastSeen)].join(",");
  // Excel reads UTF-8 only after a byte-order mark.
  return `\uFEFF${["text,format,add_on,count,first_seen,last_seen", ...entries.map(row), ""].join("\r\n")}`;
}

export function toJson(entries: readonly Entry[]): string {
  return JSON.stringify({ version: LIST_VERSION, entries }, null, 2);
}
