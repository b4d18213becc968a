/**
 * Installs whatever the build lacks; with `--tests` also what the tests lack, and with `--peers` the
 * libraries that the benchmarks compare with. It needs only Node.
 */
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import {
  ACTIONLINT,
  CACHE,
  CONDA_RUST,
  findChromium,
  output,
  ROOT,
  run,
  VENV,
  WASM_TARGET,
  which,
} from "./tools.js";

const RUST_VERSION = "1.96.0";
const ACTIONLINT_VERSION = "1.7.12";
/** Mesa gives Vulkan and GL without a graphics card, Chromium runs the browser tests, Python draws their scenes. */
const DEBIAN_PACKAGES = [
  "chromium",
  "libegl-mesa0",
  "libegl1",
  "libgl1-mesa-dri",
  "libgles2",
  "mesa-vulkan-drivers",
  "python3-venv",
];

/** @param {string} path */
const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");

/** @param {string} folder */
async function installNodeModules(folder) {
  const names = Object.keys(JSON.parse(read(join(folder, "package.json"))).devDependencies);
  if (names.every((name) => existsSync(join(folder, "node_modules", name)))) return;
  await run(["npm", "ci", "--ignore-scripts", "--include=dev"], { cwd: folder });
}

function hasWasmTarget() {
  try {
    return existsSync(output(["rustc", "--print", "target-libdir", "--target", WASM_TARGET]));
  } catch {
    // There is no rustc, or only rustup's stand-in without a toolchain.
    return false;
  }
}

async function installRust() {
  if (hasWasmTarget()) return;
  if (which("micromamba")) {
    const packages = [`rust=${RUST_VERSION}`, `rust-std-${WASM_TARGET}=${RUST_VERSION}`];
    await run(["micromamba", "create", "-qy", "-p", CONDA_RUST, "-c", "conda-forge", ...packages]);
  } else if (which("rustup")) {
    await run(["rustup", "target", "add", WASM_TARGET]);
  } else {
    const installer = "curl --proto =https -sSf https://sh.rustup.rs";
    await run(["sh", "-c", `${installer} | sh -s -- -y --no-modify-path --target ${WASM_TARGET}`]);
  }
}

/** The program must have exactly the version of the crate. */
async function installWasmBindgen() {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(read(join(ROOT, "Cargo.lock")))?.[1];
  if (which("wasm-bindgen") && output(["wasm-bindgen", "--version"]) === `wasm-bindgen ${version}`) return;
  // It runs for seconds, and optimizing it fully takes minutes.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: "1" };
  const crate = [`wasm-bindgen-cli@${version}`, "--bin", "wasm-bindgen"];
  await run(["cargo", "install", ...crate, "--locked", "--force", "--root", CACHE], { env });
}

async function installActionlint() {
  if (which("actionlint")) return;
  if (which("micromamba")) {
    await run([
      "micromamba",
      "create",
      "-qy",
      "-p",
      ACTIONLINT,
      "-c",
      "conda-forge",
      `actionlint=${ACTIONLINT_VERSION}`,
    ]);
    return;
  }
  const system = `${process.platform}_${process.arch.replace("x64", "amd64")}`;
  const archive = `v${ACTIONLINT_VERSION}/actionlint_${ACTIONLINT_VERSION}_${system}.tar.gz`;
  const download = `curl --proto =https -sSfL https://github.com/rhysd/actionlint/releases/download/${archive}`;
  const cwd = join(ACTIONLINT, "bin");
  mkdirSync(cwd, { recursive: true });
  await run(["sh", "-c", `${download} | tar -xz actionlint`], { cwd });
}

async function installDebianPackages() {
  if (!which("apt-get")) {
    if (findChromium()) return;
    throw new Error("The tests need Chromium or Chrome: put it on PATH, or set CHROMIUM to its path.");
  }
  const installed = output(["dpkg", "--get-selections"]);
  const missing = DEBIAN_PACKAGES.filter(
    (name) => !RegExp(`^${name}(:\\w+)?\\s+install$`, "m").test(installed),
  );
  const wanted = missing.filter((name) => name !== "chromium" || !findChromium());
  if (wanted.length === 0) return;
  const apt = process.getuid?.() === 0 ? ["apt-get", "-qq"] : ["sudo", "apt-get", "-qq"];
  await run([...apt, "update"]);
  await run([...apt, "install", "--no-install-recommends", ...wanted]);
}

async function installPythonPackages() {
  const requirements = join(ROOT, "scripts/requirements.txt");
  const installed = join(VENV, "requirements.txt");
  if (read(installed) === read(requirements)) return;
  if (!existsSync(join(VENV, "bin/pip"))) await run(["python3", "-m", "venv", VENV]);
  await run([join(VENV, "bin/pip"), "install", "--quiet", "--requirement", requirements]);
  copyFileSync(requirements, installed);
}

const { values } = parseArgs({ options: { tests: { type: "boolean" }, peers: { type: "boolean" } } });
await Promise.all([
  installNodeModules(ROOT),
  ...(values.peers ? [installNodeModules(join(ROOT, "benches"))] : []),
  installRust().then(installWasmBindgen),
  ...(values.tests ? [installDebianPackages().then(installPythonPackages)] : []),
]);
// After Rust, since micromamba locks its cache.
if (values.tests) await installActionlint();
