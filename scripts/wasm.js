/** Compiles the crate to the wasm modules in `www/lib/wasm/`. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { minify } from "terser";
import { filesUnder, output, ROOT, run, WASM_TARGET } from "./tools.js";
import { trapOnPanic } from "./traps.js";

export const WASM = join(ROOT, "www/lib/wasm");
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const VISION = "barcodes,markers,lines,toolkit";
/** Nobody downloads Node's module, so every crate with an inner loop is built for speed. */
const FOR_SPEED = [
  "shaderlens",
  "rxing",
  "image",
  "zune-jpeg",
  "zune-core",
  "png",
  "fdeflate",
  "image-webp",
].flatMap((name) => ["--config", `profile.web.package.${name}.opt-level=3`]);
/**
 * Only vision has inner loops. Built for size, rustc unrolls none, not even the one that fills a SIMD vector, and
 * the barcode localizer takes four times as long. So it is built for speed, with LLVM told to mind the size.
 */
const FOR_INNER_LOOPS = [
  ...["--config", 'profile.web.package.shaderlens.opt-level="s"', "--", "-C", "opt-level=2"],
  ...["-C", "llvm-args=-force-attribute=optsize -unroll-optsize-threshold=40 -inline-threshold=20"],
];
/** What WebGL2 may add to a module: it carries wgpu's shader translator. */
const WEBGL2_KB = 640;

/**
 * One module per job and back end, so that a user downloads only what runs. Budgets are gzipped.
 * @type {Record<string, { features: string, budgetKb?: number, config?: string[], trapsOnPanic?: boolean }>}
 */
export const MODULES = {
  "vision-cpu": { features: "barcodes", budgetKb: 380, trapsOnPanic: true },
  "vision-node": { features: "barcodes,picture-files", config: FOR_SPEED },
  "vision-webgl2": { features: `${VISION},webgl2`, budgetKb: 830 + WEBGL2_KB },
  "vision-webgpu": { features: `${VISION},webgpu`, budgetKb: 830 },
  "synth-webgl2": { features: "synth,webgl2", budgetKb: 120 + WEBGL2_KB },
  "synth-webgpu": { features: "synth,webgpu", budgetKb: 120 },
  glsl: { features: "glsl,webgpu" },
  parse: { features: "parse,webgpu", budgetKb: 85 },
};

/** @param {string} profile */
function hashOfSources(profile) {
  const folders = ["src", "shaders", ".cargo"].filter((folder) => existsSync(join(ROOT, folder)));
  const sources = folders.flatMap((folder) =>
    filesUnder(join(ROOT, folder)).map((file) => join(folder, file)),
  );
  const hash = createHash("sha256").update(profile);
  for (const file of ["Cargo.toml", "Cargo.lock", "scripts/wasm.js", "scripts/traps.js", ...sources]) {
    hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest("hex");
}

/**
 * Optimizes a module and its glue. Their names for each other are hashes, which gzip cannot shorten.
 * @param {string} name
 */
async function shrink(name) {
  const [glue = "", binary = ""] = filesOfModule(name).map((file) => join(WASM, file));
  if (MODULES[name]?.trapsOnPanic) await trapOnPanic(binary);
  // Sorting by name puts a generic function's copies side by side, where gzip finds them.
  const passes = [
    "-Os",
    // The first kilobyte is the far end of the stack.
    "--low-memory-unused",
    "--one-caller-inline-max-function-size=40",
    "--reorder-functions-by-name",
    "--strip-debug",
    "--strip-producers",
    "--minify-imports-and-exports-and-modules",
  ];
  /** @type {{ imports: [string, string, string][], exports: [string, string][] }} */
  const { imports, exports } = JSON.parse(output(["wasm-opt", binary, ...passes, "-o", binary]));
  const short = new Map([
    [`"./${name}_bg.js":`, '"a":'],
    ...imports.map(([, long, short]) => /** @type {const} */ ([`${long}:`, `"${short}":`])),
    ...exports.map(([long, short]) => /** @type {const} */ ([`wasm.${long}`, `wasm["${short}"]`])),
  ]);
  const source = readFileSync(glue, "utf8");
  const renamed = source.replace(/"[^"\n]+":|\bwasm\.\w+|\b\w+:/g, (long) => short.get(long) ?? long);
  writeFileSync(glue, (await minify(renamed, { module: true })).code ?? "");
}

/**
 * Builds one module, unless its sources are unchanged. Cargo cannot tell that by itself, since
 * every module is the same crate and has the same output file.
 * @param {string} name
 * @param {boolean} quick skips link-time optimization and wasm-opt
 */
export async function buildModule(name, quick) {
  const features = MODULES[name]?.features;
  if (!features) throw new Error(`No module "${name}": choose from ${Object.keys(MODULES).join(", ")}.`);
  const profile = quick ? "release" : "web";
  const [stamp, sources] = [join(WASM, `${name}.sources`), hashOfSources(profile)];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === sources) return;

  const library = ["--lib", "--crate-type", "cdylib", "--target", WASM_TARGET, "--profile", profile];
  const chosen = ["--no-default-features", "--features", features];
  await run([
    "cargo",
    "rustc",
    ...library,
    ...chosen,
    ...(MODULES[name]?.config ?? (features.startsWith("barcodes") && !quick ? FOR_INNER_LOOPS : [])),
  ]);
  mkdirSync(WASM, { recursive: true });
  const compiled = join(TARGET, WASM_TARGET, profile, "shaderlens.wasm");
  await run(["wasm-bindgen", compiled, "--target", "web", "--out-dir", WASM, "--out-name", name]);
  if (!quick) await shrink(name);
  writeFileSync(stamp, sources);
}

/** @param {string} name */
export function filesOfModule(name) {
  return [`${name}.js`, `${name}_bg.wasm`];
}

/** Tells the library each module's length, for its progress: a compressed response does not say. */
export function writeSizes() {
  const lengthOf = (/** @type {string} */ name) =>
    statSync(join(WASM, `${name}_bg.wasm`), { throwIfNoEntry: false })?.size;
  const lengths = Object.fromEntries(Object.keys(MODULES).map((name) => [name, lengthOf(name)]));
  writeFileSync(join(WASM, "sizes.js"), `export const WASM_BYTES = ${JSON.stringify(lengths)};\n`);
  writeFileSync(join(WASM, "sizes.d.ts"), "export const WASM_BYTES: Record<string, number | undefined>;\n");
}

/** Each module's download, with its JavaScript glue, beside its budget. */
export function sizes() {
  return Object.entries(MODULES).map(([name, { budgetKb }]) => {
    const parts = filesOfModule(name).map((file) => gzipSync(readFileSync(join(WASM, file)), { level: 9 }));
    return { name, gzippedKb: Math.ceil(Buffer.concat(parts).length / 1000), budgetKb };
  });
}
