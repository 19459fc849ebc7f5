import { join } from "node:path";
import { GateError, POLICY_PATH, readIfPresent, readSnapshot, readTreeFile, type Repository } from "#core";
import { readJudge, type TreeReader } from "#project/policy";
import { findProtectedBranch } from "../base.js";
import { parsePolicy } from "../policy/load.js";

/**
 * The `kernel` and the fitness judge of the protected branch's policy and of the working tree's, since a
 * change needs a signature if any of them protects it. Empty in a repository that has no policy.
 */
export async function readKernelPatterns(repository: Repository): Promise<(readonly string[])[]> {
  const trusted = async (): Promise<string[][]> => {
    const commit = (await findProtectedBranch(repository)).tip?.commit;
    if (commit === undefined) return [];
    return patternsIn({
      read: (path) => readTreeFile(repository, commit, path),
      list: async () => (await readSnapshot(repository, commit)).files.keys(),
    });
  };
  const workingTree: TreeReader = {
    read: (path) => readIfPresent(join(repository.root, path)),
    list: async () => (await repository.text(["ls-files", "-z"])).split("\0"),
  };
  const results = await Promise.allSettled([trusted(), patternsIn(workingTree)]);
  const lists = results.flatMap((it) => (it.status === "fulfilled" ? it.value : []));
  // One readable policy is enough to warn by. The stop hook reports what is wrong with the other.
  const failure = results.findLast((it) => it.status === "rejected");
  if (!failure) return lists;
  if (!(failure.reason instanceof GateError) || (lists.length === 0 && (await workingTree.read(POLICY_PATH))))
    throw failure.reason;
  return lists;
}

async function patternsIn(tree: TreeReader): Promise<string[][]> {
  const bytes = await tree.read(POLICY_PATH);
  if (!bytes) return [];
  const { kernel, fitness } = parsePolicy(bytes);
  return fitness ? [kernel, (await readJudge(fitness, tree)).patterns] : [kernel];
}
