/** Runs every check, or the named ones: `npm test -- biome browser`. A failure does not stop the rest. */
import { filesUnder, ROOT, run, WASM_TARGET } from "./tools.js";

const CLIPPY = ["cargo", "clippy", "--quiet"];
const DENY_WARNINGS = ["--", "--deny", "warnings"];
const browserTests = filesUnder(`${ROOT}/tests/browser`).filter((file) => file.endsWith(".test.js"));

/**
 * Stages run in turn, and a stage's lanes side by side: linking the wasm keeps only one core busy.
 * Tests do not share the machine with a compiler.
 * @type {Record<string, string[]>[][]}
 */
const STAGES = [
  [
    {
      rustfmt: ["cargo", "fmt", "--check"],
      biome: ["biome", "ci", "--error-on-warnings"],
      ruff: ["ruff", "check"],
      "ruff-format": ["ruff", "format", "--check"],
      actionlint: ["actionlint"],
      mypy: ["mypy"],
      clippy: [...CLIPPY, "--all-targets", "--features", "fuzzing", ...DENY_WARNINGS],
      "clippy-wasm": [...CLIPPY, "--lib", "--all-features", "--target", WASM_TARGET, ...DENY_WARNINGS],
      "rust-build": ["cargo", "test", "--quiet", "--no-run"],
    },
    { build: ["node", "scripts/build.js"], tsc: ["tsc"] },
  ],
  [
    {
      rust: ["cargo", "test", "--no-fail-fast"],
      browser: [
        ...["node", "--test", "--test-concurrency=2", "--test-reporter=spec"],
        ...browserTests.map((file) => `tests/browser/${file}`),
      ],
    },
  ],
];

const known = STAGES.flat().flatMap(Object.keys);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.find((name) => !known.includes(name));
if (unknown) throw new Error(`No check "${unknown}": choose from ${known.join(", ")}.`);

/** @type {string[]} */
const summary = [];

/** @param {Record<string, string[]>} lane */
async function runLane(lane) {
  for (const [name, command] of Object.entries(lane).filter(([name]) => chosen.includes(name))) {
    console.log(`\n== ${name}`);
    const start = performance.now();
    const failure = await run(command).catch((error) => error);
    if (failure) {
      console.error(failure.message);
      process.exitCode = 1;
    }
    const seconds = Math.round((performance.now() - start) / 1000);
    summary.push(`${name.padEnd(12)} ${(failure ? "FAILED" : "ok").padEnd(6)} ${seconds} s`);
  }
}

for (const lanes of STAGES) await Promise.all(lanes.map(runLane));
console.log(`\n${summary.join("\n")}`);
