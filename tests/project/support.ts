import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { must, ROOT, tempDir } from "../support/index.js";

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

/** The variables that GitHub gives a workflow's step, when a merge queue asks about the clone's HEAD. */
export function mergeGroupOn(clone, step) {
  const temp = tempDir();
  return {
    ...Object.fromEntries(Object.entries(step.env).map(([key, it]) => [key, it.replace(/^\$\{\{.*/, "")])),
    CI: "true",
    GITHUB_EVENT_NAME: "merge_group",
    GITHUB_SHA: must("git", ["rev-parse", "HEAD"], { cwd: clone }),
    GITHUB_WORKSPACE: clone,
    GITHUB_OUTPUT: join(temp, "output"),
    RUNNER_TEMP: temp,
  };
}
