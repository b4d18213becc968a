/** Where the project's tools live, and how the other scripts run them. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST = join(ROOT, "dist");
export const WASM_TARGET = "wasm32-unknown-unknown";

/** Tools that set-up installs go here, so that every checkout shares them. */
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "shaderlens");
export const CONDA_RUST = join(CACHE, "rust");
export const ACTIONLINT = join(CACHE, "actionlint");
export const VENV = join(CACHE, "venv");

const searchPath = [
  join(ROOT, "node_modules/.bin"),
  join(CACHE, "bin"),
  join(CONDA_RUST, "bin"),
  join(ACTIONLINT, "bin"),
  join(VENV, "bin"),
  ...(process.env.PATH ?? "").split(delimiter),
  join(homedir(), ".cargo/bin"),
];
const environment = { ...process.env, PATH: searchPath.join(delimiter), PYTHONPATH: join(ROOT, "scripts") };

/**
 * The full path of the first of these programs that is installed.
 * @param {string[]} names
 */
export function which(...names) {
  return names.flatMap((name) => searchPath.map((folder) => join(folder, name))).find(existsSync);
}

export function findChromium() {
  return process.env.CHROMIUM ?? which("chromium", "chromium-browser", "google-chrome");
}

/**
 * Runs a program with its output shown, and rejects if it fails.
 * @param {string[]} command
 * @param {{ cwd?: string, env?: Record<string, string> }} [options]
 */
export async function run([program = "", ...args], { cwd = ROOT, env } = {}) {
  const child = spawn(program, args, { cwd, env: { ...environment, ...env }, stdio: "inherit" });
  const [status, signal] = await once(child, "exit");
  if (status !== 0) throw new Error(`\`${program} ${args.join(" ")}\` failed (${signal ?? status})`);
}

/**
 * Runs a program and returns what it printed.
 * @param {string[]} command
 * @param {{ cwd?: string }} [options]
 */
export function output([program = "", ...args], { cwd = ROOT } = {}) {
  return execFileSync(program, args, { cwd, env: environment, encoding: "utf8", maxBuffer: Infinity }).trim();
}

/**
 * The files in a folder and its subfolders, as sorted relative paths.
 * @param {string} folder
 */
export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return entries.filter((entry) => statSync(join(folder, entry)).isFile()).sort();
}
