/** Runs every check, or the named ones: `npm test -- biome browser`. A failure does not stop the rest. */
import { filesUnder, output, ROOT, run, WASM_TARGET } from "./tools.js";

/** One profile for clippy and the tests, so that they share build scripts and macros. */
const CLIPPY = ["cargo", "clippy", "--release", "--all-features"];
const DENY_WARNINGS = ["--", "--deny", "warnings"];
const browserTests = filesUnder(`${ROOT}/tests/browser`).filter((file) => file.endsWith(".test.js"));
const pythonFiles = output(["git", "ls-files", "*.py"]).split("\n");

/** @type {Record<string, string[]>} */
const CHECKS = {
  rustfmt: ["cargo", "fmt", "--check"],
  biome: ["biome", "ci", "--error-on-warnings"],
  ruff: ["ruff", "check"],
  "ruff-format": ["ruff", "format", "--check"],
  mypy: ["mypy", ...pythonFiles],
  clippy: [...CLIPPY, "--all-targets", ...DENY_WARNINGS],
  "clippy-wasm": [...CLIPPY, "--lib", "--target", WASM_TARGET, ...DENY_WARNINGS],
  rust: ["cargo", "test", "--release", "--all-features", "--no-fail-fast"],
  build: ["node", "scripts/build.js"],
  tsc: ["tsc"],
  browser: [
    ...["node", "--test", "--test-concurrency=1", "--test-reporter=spec"],
    ...browserTests.map((file) => `tests/browser/${file}`),
  ],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
const summary = [];
for (const name of names) {
  const command = CHECKS[name];
  if (!command) throw new Error(`No check "${name}": choose from ${Object.keys(CHECKS).join(", ")}.`);
  console.log(`\n== ${name}`);
  const start = performance.now();
  const verdict = await run(command).then(
    () => "ok",
    (error) => {
      console.error(error.message);
      process.exitCode = 1;
      return "FAILED";
    },
  );
  summary.push(`${name.padEnd(12)} ${verdict.padEnd(6)} ${Math.round((performance.now() - start) / 1000)} s`);
}
console.log(`\n${summary.join("\n")}`);
