/** Errors in plain words, and in sight. */
import { h, messageOf } from "./dom.js";

/** Browsers give a failed `fetch`, `import()` or worker no name of its own, and each words it differently. */
const FAILED_DOWNLOAD =
  /fetch|network|load failed|could not be loaded|imported module|importing a module|HTTP status/i;

export function isFailedDownload(error: unknown): boolean {
  const name = error instanceof Error ? error.name : "";
  const isOfLoading = name === "TypeError" || name === "NotSupportedError";
  return name === "NetworkError" || (isOfLoading && FAILED_DOWNLOAD.test(messageOf(error)));
}

/** What to tell someone who knows nothing of back ends and modules. */
export function explain(error: unknown): string {
  const message = messageOf(error);
  if (isFailedDownload(error)) return "A download failed. Check the connection.";
  if (/^No back end works/.test(message))
    return "This needs WebGPU or WebGL2, and this browser offers neither.";
  // The rest of a message quotes the code or lists the operators, which the page shows anyway.
  return message.replace(/(\n|; the operators are).*/s, "");
}

/** A line that shows an error, or nothing. As a child of a panel's own element, it never scrolls out of sight. */
export function problemLine(): { element: HTMLElement; show(error?: unknown): void } {
  const element = h("p", { className: "error problem", role: "status" });
  const show = (error?: unknown) => {
    const message = error === undefined ? "" : explain(error);
    if (message !== element.textContent) element.textContent = message;
  };
  return { element, show };
}
