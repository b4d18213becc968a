/** Fuzzes every target, or the named ones: `npm run fuzz -- --seconds 600 payload`. Needs a C++ compiler. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, run } from "../../scripts/tools.js";

const TARGETS = [
  "chain",
  "glsl",
  "patch",
  "payload",
  "parse",
  "pattern",
  "dictionary",
  "calibration",
  "without-gpu",
  "lens",
];
/** Inputs that reached new code stay here for the next run, beside those that failed. */
const CORPUS = join(ROOT, "target/fuzz");

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "60" } },
  allowPositionals: true,
});

await run(["python3", "tests/fuzz/seeds.py", CORPUS]);
for (const target of positionals.length > 0 ? positionals : TARGETS) {
  const build = ["--example=fuzz", "--features=fuzzing,libfuzzer-sys/link_libfuzzer"];
  const limits = [`-max_total_time=${values.seconds}`, "-timeout=10", "-max_len=8192"];
  const folders = [`-artifact_prefix=${CORPUS}/${target}-`, join(CORPUS, target)];
  const env = { FUZZ_TARGET: target, RUSTC_WORKSPACE_WRAPPER: join(ROOT, "tests/fuzz/instrument") };
  await run(["cargo", "run", ...build, "--", ...limits, ...folders], { env });
}
