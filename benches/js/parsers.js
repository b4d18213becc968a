/** Runs in a page and in Node. */
import { meanMicroseconds } from "./timing.js";

/** A record for each payload and each library that knows its kind. */
export async function timeParsers(payloads, { parse, parseGs1, parseLicence }) {
  const records = [];
  for (const [job, text] of payloads) {
    const parsers = {
      shaderlens: () => parse(text),
      ...(job.startsWith("GS1") && { "gs1-barcode-parser-mod": () => parseGs1(`]C1${text}`) }),
      ...(job.endsWith("licence") && { "aamva-parser": () => parseLicence(text) }),
    };
    for (const [who, work] of Object.entries(parsers)) {
      records.push({ job, input: `${text.length} bytes`, who, microseconds: await meanMicroseconds(work) });
    }
  }
  return records;
}
