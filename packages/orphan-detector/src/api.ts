import { withObjectReader, type Repository } from "#core";
import { isUnder, type PatchTrees, type Tree, type TreeSelection } from "#project";
import { analyse, type Roots } from "./analysis/analyse.js";
import type { Explanation } from "./explain/why.js";
import type { ChangeRoots } from "./judge/change.js";
import type { OrphanResult } from "./judge/result.js";

/** The declarations that production cannot reach: all of a tree's, or those that a patch caused. */
export async function judgeOrphans(
  { tree, change, repository, folder }: TreeSelection,
  roots: ChangeRoots,
): Promise<OrphanResult> {
  // A patch is judged whole, wherever the caller stands.
  if (change) return orphansCausedBy(change, roots);
  const { judgeTree } = await import("./judge/tree.js");
  const result = await runAndCache(tree, repository, () => judgeTree(tree, roots));
  return { ...result, findings: result.findings.filter(({ file = "" }) => isUnder(folder, file)) };
}

/** The orphan check. */
export async function orphansCausedBy(trees: PatchTrees, roots: ChangeRoots): Promise<OrphanResult> {
  const { judgeChange } = await import("./judge/change.js");
  return runAndCache(trees.after, trees.patch.repository, () => judgeChange(trees, roots));
}

/** The path from an entry point to `FILE#SYMBOL`, or why there is none. */
export async function explainIn(
  { tree, repository, folder }: TreeSelection,
  target: string,
  roots: Roots,
): Promise<Explanation> {
  const { explainTarget } = await import("./explain/why.js");
  const nearby = `${folder}/${target.replace(/^\.\//, "")}`;
  const place = tree.snapshot.files.has(nearby.replace(/#.*/s, "")) ? nearby : target;
  return explainTarget(await runAndCache(tree, repository, () => analyse(tree, roots)), place);
}

/** Runs a task that reads a tree in many steps, with one git process for all of them, and caches what it learns. */
async function runAndCache<T>(
  tree: Tree,
  repository: Repository | undefined,
  task: () => Promise<T>,
): Promise<T> {
  const result = await (repository ? withObjectReader(repository, task) : task());
  await tree.store.save();
  return result;
}
