/** Pictures and videos that Python draws for the tests. They are kept until a script changes. */
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { filesUnder, output, ROOT } from "../../scripts/tools.js";

const CACHE = join(ROOT, "target/fixtures");
const PRINTED = "printed.txt";

function digestOfScripts() {
  const hash = createHash("sha256");
  for (const folder of ["scripts", "tests"].map((name) => join(ROOT, name))) {
    const scripts = filesUnder(folder).filter((file) => /\.py$|requirements\.txt$/.test(file));
    for (const file of scripts) hash.update(readFileSync(join(folder, file)));
  }
  return hash.digest("hex").slice(0, 16);
}

/** Pages find it at `/fixtures/`. */
export const FIXTURES = join(CACHE, digestOfScripts());
mkdirSync(FIXTURES, { recursive: true });
for (const folder of readdirSync(CACHE).map((name) => join(CACHE, name)))
  if (folder !== FIXTURES) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

/**
 * Runs a Python script whose last argument is a folder to fill. Pages find it at `/fixtures/NAME/`.
 * @param {string} name
 * @param {string[]} script its path from the repository's root, and its other arguments
 * @returns the folder, and what the script printed
 */
export function makeFixtures(name, ...script) {
  const folder = join(FIXTURES, name);
  if (!existsSync(folder)) {
    // Test files run side by side, so a folder appears only when it is whole. If two draw it, the first one's stays.
    const draft = mkdtempSync(`${folder}-`);
    writeFileSync(join(draft, PRINTED), output([process.env.PYTHON ?? "python3", ...script, draft]));
    try {
      renameSync(draft, folder);
    } catch (error) {
      if (!existsSync(folder)) throw error;
    }
  }
  return { folder, printed: readFileSync(join(folder, PRINTED), "utf8") };
}
