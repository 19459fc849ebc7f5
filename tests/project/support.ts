import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "../support/index.js";

/** The fenced blocks of one language in a page of this repository. */
export function blocksOf(page, language) {
  const fence = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, "gm");
  return [...readFileSync(join(ROOT, page), "utf8").matchAll(fence)].map((match) => match[1]);
}

/** This repository's source as it is now, committed or not. */
export function copyOfSource(directory) {
  const filter = (path) => ![".git", "node_modules", "dist", "tests"].includes(basename(path));
  cpSync(ROOT, directory, { recursive: true, filter: (path) => path === ROOT || filter(path) });
  return directory;
}
