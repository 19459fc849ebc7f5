import { isUnder, type PatchTrees, type TreeSelection } from "#project";
import { analyse, type Roots } from "./analysis/analyse.js";
import type { Explanation } from "./explain/why.js";
import type { ChangeRoots } from "./judge/change.js";
import type { OrphanResult } from "./judge/result.js";

/** The declarations that production cannot reach: all of a tree's, or those that a patch caused. */
export async function judgeOrphans(
  { tree, change, folder }: TreeSelection,
  roots: ChangeRoots,
): Promise<OrphanResult> {
  // A patch is judged whole, wherever the caller stands.
  if (change) return orphansCausedBy(change, roots);
  const { judgeTree } = await import("./judge/tree.js");
  const result = await judgeTree(tree, roots);
  await tree.store.save();
  return { ...result, findings: result.findings.filter(({ file = "" }) => isUnder(folder, file)) };
}

/** The orphan check. */
export async function orphansCausedBy(trees: PatchTrees, roots: ChangeRoots): Promise<OrphanResult> {
  const { judgeChange } = await import("./judge/change.js");
  const result = await judgeChange(trees, roots);
  await trees.after.store.save();
  return result;
}

/** The path from an entry point to `FILE#SYMBOL`, or why there is none. */
export async function explainIn(
  { tree, folder }: TreeSelection,
  target: string,
  roots: Roots,
): Promise<Explanation> {
  const [analysis, { explainTarget }] = await Promise.all([analyse(tree, roots), import("./explain/why.js")]);
  await tree.store.save();
  const nearby = `${folder}/${target.replace(/^\.\//, "")}`;
  return explainTarget(analysis, tree.snapshot.files.has(nearby.replace(/#.*/s, "")) ? nearby : target);
}
