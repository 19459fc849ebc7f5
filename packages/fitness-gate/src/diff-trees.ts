import { changedFiles, readSnapshot, SUBMODULE, type Repository } from "#core";
import { readBlobs } from "#signed-kernel-guard";
import type { FileDiff } from "./approval/diff.js";

/**
 * The differences between two trees, from git's objects, so that no attribute or diff driver can hide a line.
 *
 * @param prepare Applied to each whole file before the comparison.
 */
export async function diffTrees(
  repository: Repository,
  { from, to }: { from: string; to: string },
  prepare: (text: string) => string,
): Promise<FileDiff[]> {
  // Imported here, so that a check does not load the diff library.
  const { diffFile } = await import("./approval/diff.js");
  const changes = changedFiles(await readSnapshot(repository, from), await readSnapshot(repository, to));
  const entries = changes.flatMap(({ before, after }) => [before, after]);
  const ids = entries.flatMap((entry) => (entry && entry.mode !== SUBMODULE ? [entry.id] : []));
  const blobs = await readBlobs(repository, ids);
  for (const [id, bytes] of blobs) blobs.set(id, Buffer.from(prepare(bytes.toString())));
  return changes.map((change) => diffFile(change, blobs));
}
