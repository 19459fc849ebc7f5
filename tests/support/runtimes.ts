import { readdirSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT, tempDir } from "./index.js";

const inModules = (path) => join(ROOT, "node_modules", path);

/** Without its install script, a package's own program is a stub, and the real one lies in a platform's package. */
function executable(scope, file, installed) {
  const paths = [...readdirSync(inModules(scope)).map((name) => `${scope}/${name}/${file}`), installed];
  return paths.map(inModules).find((path) => statSync(path, { throwIfNoEntry: false }));
}

/** Puts this repository's Bun and Deno first on PATH, for the rest of a test file. */
export function useRuntimes() {
  const directory = tempDir();
  symlinkSync(executable("@oven", "bin/bun", "bun/bin/bun.exe"), join(directory, "bun"));
  symlinkSync(executable("@deno", "deno", "deno/deno"), join(directory, "deno"));
  process.env.PATH = [directory, process.env.PATH].join(delimiter);
  process.env.DENO_NO_UPDATE_CHECK = "1";
}
