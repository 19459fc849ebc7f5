import { below, readProject, type Project, type Tree } from "#project";
import type { Summary } from "../analysis/summary.js";

/** Generators whose only use is a documentation site. */
const GENERATORS = ["@astrojs/starlight", "@docusaurus/core", "vitepress", "vuepress"];

/**
 * The renamed files that moved with a whole documentation site. Such a site is judged only while its
 * folder has a name like `website/`. It is no part of the product, so nothing is hidden when it becomes `docs/`.
 *
 * @param moves The old path of each file, by its new one.
 */
export async function movedWithDocumentation(
  moves: ReadonlyMap<string, string>,
  base: { tree: Tree; summary: Summary },
  { packages: now }: Project,
): Promise<Set<string>> {
  if (moves.size === 0) return new Set();
  const { packages } = await readProject(base.tree);
  const products = new Set(
    base.summary.entries.filter(({ kind }) => kind !== "hosted").map(({ file }) => packages.around(file)),
  );
  const moved = [...moves].filter(([to, from]) => {
    const [was, is] = [packages.around(from), now.around(to)];
    const isSite =
      GENERATORS.some((it) => was.dependencies.has(it)) &&
      !products.has(was) &&
      !packages.all.some(({ dependencies }) => was.name !== undefined && dependencies.has(was.name));
    // The root package is always there, so it never counts as moved.
    return isSite && !now.at(was.folder) && below(was.folder, from) === below(is.folder, to);
  });
  return new Set(moved.map(([to]) => to));
}
