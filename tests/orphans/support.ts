import { findOrphans } from "fitness-gate/orphan-detector";
import { tempDir, writeFiles } from "../support/index.js";

export const APP = {
  "package.json": { private: true, type: "module", scripts: { start: "tsx src/main.ts" } },
};

export const placeOf = ({ file, symbol }) => (symbol ? `${file}#${symbol}` : file);

/** Judges files in a plain directory. They start at src/main.ts unless they bring a package.json. */
export const judge = (files, options) =>
  findOrphans({ cwd: writeFiles(tempDir(), { ...APP, ...files }), ...options });

/** Each orphan by its symbol, or by its path where it is a whole file. */
export async function orphansOf(files, options) {
  const { findings } = await judge(files, options);
  return findings
    .filter(({ rule }) => rule === "orphan")
    .map(({ file, symbol }) => symbol ?? file)
    .sort((a, b) => (a < b ? -1 : 1));
}
