// What the .gitignore files of a tree say of a module that the tree lacks.
import { isRegularFile } from "#core";
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import { below, folderOf, joinPath, nameOf, upwards } from "../paths.js";
import type { Project } from "../project.js";

const IGNORE_FILE = ".gitignore";
const ENDINGS = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"].flatMap((it) => [
  `.${it}`,
  `/index.${it}`,
]);
const RULES: Derivation<string> = {
  name: "ignore",
  upTo: HANDWRITTEN,
  make: (files) => files.map(({ text }) => text),
};

export function isIgnoreFile(path: string): boolean {
  return nameOf(path) === IGNORE_FILE;
}

/**
 * Whether git would show the module if a tool wrote it. Output is either committed or ignored, so no
 * tool writes such a module. A tree without a .gitignore tells nothing, and neither does a missing
 * folder, since some generators put a .gitignore into the folder that they make.
 *
 * @param target The module's path, without an extension.
 */
export async function wouldBeTracked(project: Project, target: string): Promise<boolean> {
  const lists = upwards(folderOf(target))
    .map((folder) => joinPath(folder, IGNORE_FILE))
    .filter((path) => isRegularFile(project.snapshot.files.get(path)));
  if (lists.length === 0 || project.sources.under(folderOf(target)).length === 0) return false;
  const { default: ignore } = await import("ignore");
  return [...(await derive(project, lists, RULES))].every(([path, text]) => {
    const rules = ignore({ allowRelativePaths: true }).add(text);
    return !ENDINGS.some((ending) => rules.ignores(below(folderOf(path), target) + ending));
  });
}
