/** What a code means, in words for a person: a title, named fields, and the one thing to do with it. */
import { type Meaning, parse } from "../../lib/parse.js";
import { actionOf, type CodeAction, visit } from "./actions.js";
import { visible } from "./payload.js";

export interface Field {
  label: string;
  value: string;
  problem?: string;
}

export interface Description {
  title: string;
  fields: Field[];
  action?: CodeAction;
  /** Why it is not what it looks like. */
  problem?: string;
}

type Code = { text: string; format: string; symbologyId?: string };

/** Where a field's name, with its words parted, is not what people call it. */
const LABELS: Record<string, string> = {
  ssid: "Network",
  eap: "EAP",
  iban: "IBAN",
  bic: "BIC",
  vin: "VIN",
  urls: "Web",
  phones: "Phone",
  emails: "Email",
  addresses: "Address",
  numbers: "Number",
};
/** A licence's `elements` repeat its named fields under their codes. */
const UNLISTED = ["kind", "elements"];
/** A shop's barcode is only a number, so listing those downloads no parser. */
const RETAIL = /^(ean|upc)_/;

function captionOf(key: string): string {
  const words = key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return LABELS[key] ?? words.replace(/^./, (first) => first.toUpperCase());
}

function namedFields(record: object): Field[] {
  return Object.entries(record).flatMap(([key, values]) =>
    [UNLISTED.includes(key) ? [] : values].flat().flatMap((value) => {
      if (typeof value === "object") return namedFields(value);
      return value === false || value === ""
        ? []
        : { label: captionOf(key), value: value === true ? "Yes" : `${value}` };
    }),
  );
}

function fieldsOf(meaning: Meaning): Field[] {
  if (meaning.kind !== "gs1") return namedFields(meaning);
  return meaning.fields.map(({ ai, title = "", value, date, endDate, number, unit, currency, problem }) => ({
    label: `${title} (${ai})`.trim(),
    value: joined(" to ", date, endDate) || joined(" ", number, unit, currency) || value,
    problem,
  }));
}

function joined(separator: string, ...parts: (string | number | undefined)[]): string {
  return parts.filter((part) => part !== undefined && part !== "").join(separator);
}

/** Nothing for a code that is best shown as it is. */
function titleOf(meaning: Meaning): string | undefined {
  switch (meaning.kind) {
    case "text":
    case "url":
    case "product":
      return undefined;
    case "gs1":
      return meaning.bracketed;
    case "wifi":
      return `Wi-Fi: ${meaning.ssid}`;
    case "contact":
      return joined(": ", "Contact", meaning.name ?? meaning.organization);
    case "email":
      return joined(": ", "Email", meaning.to.join(", "));
    case "phone":
      return `Phone: ${meaning.number}`;
    case "sms":
      return joined(": ", "Message", meaning.numbers.join(", "));
    case "geo":
      return `Place: ${meaning.query ?? joined(", ", meaning.latitude, meaning.longitude)}`;
    case "event":
      return joined(": ", "Event", meaning.summary);
    case "payment":
      return `Payment: ${meaning.name}`;
    case "licence":
      return `Licence: ${joined(" ", meaning.givenName, meaning.familyName) || meaning.number}`;
    case "boarding_pass":
      return `Boarding pass: ${meaning.passenger}`;
    case "hibc":
      return joined(": ", "Medical product", meaning.product);
    case "vin":
      return meaning.vin;
  }
}

/** Never rejects: if the parser cannot be downloaded, the code is shown as the text that it is. */
export async function describe(code: Code): Promise<Description> {
  const plain = { title: code.text, fields: [], action: visit(code.text) };
  const meaning = RETAIL.test(code.format) ? undefined : await parse(code).catch(() => undefined);
  const title = meaning && titleOf(meaning);
  if (!meaning || !title) return { ...plain, problem: meaning?.kind === "text" ? meaning.reason : undefined };
  const problem = meaning.kind === "gs1" ? meaning.problems.join(" ") : undefined;
  return { title, fields: fieldsOf(meaning), action: plain.action ?? actionOf(meaning, code.text), problem };
}

/** More than a screen can show at once. A day's scanning would otherwise keep every text. */
const MAX_LABELS = 2000;
const labels = new Map<string, string>();

/** A code's title for the picture. It is empty until `onReady`, so that no password flashes up. */
export function labelOf(code: Code, onReady: () => void): string {
  const label = RETAIL.test(code.format) ? code.text : labels.get(code.text);
  if (label !== undefined) return label;
  if (labels.size >= MAX_LABELS) labels.clear();
  labels.set(code.text, "");
  describe(code).then(({ title }) => {
    labels.set(code.text, visible(title));
    onReady();
  });
  return "";
}
