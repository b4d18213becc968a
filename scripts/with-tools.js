/** Runs any command with the tools that set-up installed: `node scripts/with-tools.js cargo test`. */
import { run } from "./tools.js";

await run(process.argv.slice(2));
