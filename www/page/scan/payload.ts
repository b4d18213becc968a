/** How scanned text is shown. It is never markup, and never opens by itself. */

const FORMAT_NAMES: Record<string, string> = {
  qr_code: "QR Code",
  micro_qr_code: "Micro QR",
  micro_pdf417: "MicroPDF417",
  rm_qr_code: "rMQR",
  maxi_code: "MaxiCode",
  databar: "DataBar",
  databar_limited: "DataBar Limited",
  databar_expanded: "DataBar Expanded",
};

export function formatName(format: string): string {
  if (/^(ean|upc|itf|pdf)/.test(format)) return format.toUpperCase().replace("_", "-");
  return (
    FORMAT_NAMES[format] ?? format.replaceAll("_", " ").replace(/\b./g, (letter) => letter.toUpperCase())
  );
}

/** `text` with a visible sign for each character that has none, or that reorders its neighbours. */
export function visible(text: string): string {
  const sign = (code: number) => (code < 0x20 ? String.fromCharCode(0x2400 + code) : "\uFFFD");
  return text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, (hidden) => sign(hidden.charCodeAt(0)));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The address that `text` is, if it is an http(s) one. Its `host` is in ASCII, which exposes look-alikes. */
export function linkOf(text: string): URL | undefined {
  return /^https?:\/\/\S+$/i.test(text.trim()) && URL.canParse(text) ? new URL(text) : undefined;
}
