import { lstatSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { GateError, withTempDir, writeAtomically, type Repository } from "#core";
import { createCommit, NO_HOOKS } from "#fitness-gate";

export interface Edit {
  path: string;
  content: string;
  removed: readonly string[];
}

export interface ApprovalCommit extends Edit {
  id: string;
  parent: string;
  /** The edit, as `git update-index --index-info` reads it. */
  indexInfo: string;
}

/** Makes the commit with plumbing alone. No ref points at it yet, and staged work stays out of it. */
export async function commitApproval(
  repository: Repository,
  parent: string,
  edit: Edit,
  message: { subject: string; body: string },
): Promise<ApprovalCommit> {
  const blob = await repository.text(["hash-object", "-w", "--no-filters", "--stdin"], {
    input: edit.content,
  });
  const removals = edit.removed.map((path) => `0 ${"0".repeat(blob.length)}\t${path}\0`);
  const indexInfo = [...removals, `100644 ${blob}\t${edit.path}\0`].join("");
  const tree = await withTempDir("index", async (directory) => {
    const env = { GIT_INDEX_FILE: join(directory, "index") };
    const settings = [...NO_HOOKS, "-c", "core.splitIndex=false"];
    await repository.run([...settings, "read-tree", parent], { env });
    await repository.run([...settings, "update-index", "-z", "--index-info"], { env, input: indexInfo });
    return repository.text([...settings, "write-tree"], { env });
  });
  const id = await createCommit(repository, { tree, parents: [parent], ...message });
  return { ...edit, id, parent, indexInfo };
}

/** Moves the current branch to the commit, and touches only the approvals in the index and working tree. */
export async function advanceBranch(repository: Repository, commit: ApprovalCommit): Promise<void> {
  const { id, parent, path, content, removed, indexInfo } = commit;
  for (const file of [path, ...removed]) refuseLinkedParents(repository.root, file);
  const settings = [...NO_HOOKS, ...(await withoutAnyFilter(repository))];
  await repository.run([...settings, "update-index", "-z", "--index-info"], { input: indexInfo });
  await writeAtomically(join(repository.root, path), content);
  for (const file of removed) await rm(join(repository.root, file), { force: true });
  await repository.run([...NO_HOOKS, "update-ref", "-m", "fitness-gate approve", "HEAD", id, parent]);
}

/** Writing the index rereads files that are as new as it is, through whatever clean filter is set. */
async function withoutAnyFilter(repository: Repository): Promise<string[]> {
  const query = ["config", "-z", "--name-only", "--get-regexp", "^filter\\."];
  const names = (await repository.text(query, { allow: [1] })).split("\0").filter(Boolean);
  return names.flatMap((name) => ["-c", `${name}=`]);
}

function refuseLinkedParents(root: string, file: string): void {
  for (let folder = dirname(file); folder !== "."; folder = dirname(folder)) {
    if (lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new GateError(
        `${folder} is not a plain directory in the working tree.`,
        "Restore it, then approve.",
      );
    }
  }
}
