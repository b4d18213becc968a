/** Small helpers for building the page. Strings only ever become text nodes. */

type Child = Node | string | undefined | false;
type Properties<E> = Partial<Omit<E, "style" | "innerHTML" | "outerHTML">>;

/** An element with the given properties and children. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}

/** The element of `index.html` with this id. */
export function byId<E extends Element>(id: string, type: new () => E): E {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`index.html has no ${type.name} #${id}`);
  return element;
}

/** One of the symbols in `index.html`. */
export function icon(name: string): SVGElement {
  const create = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, use] = [create("svg"), create("use")];
  use.setAttribute("href", `#icon-${name}`);
  svg.ariaHidden = "true";
  svg.append(use);
  return svg;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, label);
}

export function iconButton(name: string, label: string, onclick: () => void): HTMLButtonElement {
  return h(
    "button",
    { type: "button", className: "icon", ariaLabel: label, title: label, onclick },
    icon(name),
  );
}

/** A control with its label beside it. */
export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return h("label", { className: "field" }, h("span", {}, label), control);
}

/** A row of radio buttons that looks like one switch. */
export function segmented<Value extends string>(
  name: string,
  labels: Record<Value, string>,
  chosen: Value,
  onChoose: (value: Value) => void,
): HTMLElement {
  const choice = (value: Value) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name, value, checked: value === chosen, onchange: () => onChoose(value) }),
      h("span", {}, labels[value]),
    );
  const choices = (Object.keys(labels) as Value[]).map(choice);
  return h("div", { className: "segmented", role: "radiogroup", ariaLabel: name }, ...choices);
}

/** Loads a tab's own style sheet: `useStyles(new URL("./panel.css", import.meta.url))`. */
export function useStyles(url: URL): void {
  document.head.append(h("link", { rel: "stylesheet", href: url.href }));
}

/** Saves `blob` as a file. */
export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  // Safari reads the blob only after asking the user.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Whether keys now go into a text or number box. */
export function isTyping(): boolean {
  return (
    document.activeElement?.matches("textarea, input:not([type=radio], [type=range], [type=checkbox])") ??
    false
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
