/** Choosing, editing and keeping patches. Every edit is saved at once; a built-in is edited as a copy. */
import { button, download, h, messageOf } from "../dom.js";
import type { Shell } from "../panel.js";
import { CodeBox } from "./code-box.js";
import { fromFile, Library, type Patch, toFile } from "./library.js";
import { DEFAULT_PATCH, openPatch } from "./settings.js";

/** Long enough to finish a word, short enough to feel live. */
const TYPING_PAUSE_MS = 400;

export class Editor {
  readonly list = h("select", {
    ariaLabel: "Patch",
    className: "grow",
    onchange: () => this.#choose(this.list.value),
  });
  readonly element: HTMLElement;
  readonly #name = h("input", { ariaLabel: "Patch name", className: "grow", maxLength: 60 });
  readonly #delete = button("Delete", () => this.#remove());
  readonly #code = new CodeBox();
  readonly #library = new Library();
  readonly #say: Shell["say"];
  readonly #compile: (source: string) => Promise<void>;
  #patch: Patch = { name: openPatch.value, source: "" };
  #typing?: ReturnType<typeof setTimeout>;

  constructor(say: Shell["say"], compile: (source: string) => Promise<void>) {
    this.#say = say;
    this.#compile = compile;
    this.#code.text.addEventListener("input", () => this.#edit());
    this.#name.onchange = () => this.#rename();
    const picker = h("input", { type: "file", hidden: true, onchange: () => this.#openFile(picker) });
    this.element = h(
      "div",
      { className: "stack", inert: true },
      this.#code.element,
      h("div", { className: "row" }, this.#name, this.#delete),
      h(
        "div",
        { className: "row" },
        button("Open file", () => picker.click(), "grow"),
        button("Save file", () => this.#saveFile(), "grow"),
        picker,
      ),
      h(
        "p",
        { className: "hint" },
        "Edit the WGSL, or paste a Shadertoy sound shader. Edits are kept in this browser.",
      ),
    );
    this.#library.follow(() => this.#followLibrary());
  }

  get patch(): Patch {
    return this.#patch;
  }

  /** Compiles the patch in hand, for a synth that has just opened. */
  start(builtIn: Record<string, string>): void {
    this.#library.builtIn = new Map(Object.entries(builtIn));
    this.element.inert = false;
    this.#choose(this.#patch.name);
  }

  #choose(name: string): void {
    this.#patch = this.#library.find(name) ?? this.#library.find(DEFAULT_PATCH) ?? this.#patch;
    this.#code.show(this.#patch.source);
    openPatch.value = this.#patch.name;
    this.#showNames();
    this.#apply();
  }

  /** Otherwise the next edit here would save this tab's older text over another tab's. */
  #followLibrary(): void {
    if (this.element.inert) return;
    const { name, source } = this.#patch;
    if (this.#library.find(name)?.source === source) this.#showNames();
    else this.#choose(name);
  }

  #edit(): void {
    const { name } = this.#patch;
    const isBuiltIn = this.#library.builtIn.has(name);
    this.#patch = {
      name: isBuiltIn ? this.#library.freeName(`my ${name}`) : name,
      source: this.#code.text.value,
    };
    this.#save();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#apply(), TYPING_PAUSE_MS);
  }

  #save(replaced?: string): void {
    this.#library.save(this.#patch, replaced);
    openPatch.value = this.#patch.name;
  }

  #apply(): void {
    clearTimeout(this.#typing);
    const { source } = this.#patch;
    const report = (error?: unknown) => source === this.#patch.source && this.#code.showError(error);
    this.#compile(source).then(() => report(), report);
  }

  #rename(): void {
    const [old, wish] = [this.#patch.name, this.#name.value.trim()];
    if (wish && wish !== old) {
      this.#patch = { ...this.#patch, name: this.#library.freeName(wish) };
      this.#save(old);
    }
    this.#showNames();
  }

  #remove(): void {
    const removed = this.#patch;
    this.#choose(DEFAULT_PATCH);
    this.#library.remove(removed.name);
    this.#say(`Deleted ${removed.name}.`, { label: "Undo", run: () => this.#add(removed) });
  }

  #add({ name: wish, source }: Patch): void {
    const name = this.#library.freeName(wish);
    this.#library.save({ name, source });
    this.#choose(name);
  }

  async #openFile(picker: HTMLInputElement): Promise<void> {
    const [file] = picker.files ?? [];
    picker.value = "";
    try {
      if (file) this.#add(await fromFile(file));
    } catch (error) {
      this.#say(messageOf(error));
    }
  }

  #saveFile(): void {
    const file = toFile(this.#patch);
    download(file.name, file);
  }

  #showNames(): void {
    const group = (label: string, names: string[]) =>
      h("optgroup", { label, hidden: names.length === 0 }, ...names.map((name) => new Option(name, name)));
    const saved = this.#library.saved.map(({ name }) => name);
    this.list.replaceChildren(group("Built in", [...this.#library.builtIn.keys()]), group("Saved", saved));
    this.list.value = this.#name.value = this.#patch.name;
    this.#delete.disabled = this.#library.builtIn.has(this.#patch.name);
  }
}
