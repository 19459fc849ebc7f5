import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { findRepository, openRepository, readDirectory, readSnapshot, readWorkingTree } from "#core";
import { realPath, resolveCommit, resolvePatch, type Patch, type Repository } from "#core";
import { Store } from "./cache/store.js";
import { isUnder, joinPath } from "./paths.js";
import { roleByName } from "./roles/names.js";
import type { Tree } from "./tree.js";

/** The two trees of a patch. Open them once: what one check learns of a tree, the next finds ready. */
export interface PatchTrees {
  readonly patch: Patch;
  readonly before: Tree;
  readonly after: Tree;
}

export interface TreeOptions {
  /** The default is the current directory. */
  cwd?: string | undefined;
  /** With it, only what head merged into base changes is reported. */
  base?: string | undefined;
  /** The default is the working directory, or with `base`, HEAD. */
  head?: string | undefined;
  /** False does without the cache under the git directory. */
  cache?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/** What a command's options select: one tree, or a patch and the tree that it makes. */
export interface TreeSelection {
  tree: Tree;
  change?: PatchTrees;
  /** Unset for a directory that is read without git. */
  repository?: Repository;
  /** The folder of the tree in which the caller stands. */
  folder: string;
}

function openStore(repository: Repository, cache: boolean): Store {
  return new Store(cache ? join(repository.stateDir, "orphans") : undefined);
}

export async function openPatchTrees(patch: Patch, cache: boolean): Promise<PatchTrees> {
  const { repository } = patch;
  // The cache is read while git lists the trees.
  const listings = Promise.all([
    readSnapshot(repository, patch.before),
    readSnapshot(repository, patch.after),
  ]);
  const store = openStore(repository, cache);
  const [before, after] = await listings;
  return { patch, before: { snapshot: before, store }, after: { snapshot: after, store } };
}

export async function selectTrees({
  cwd = ".",
  base,
  head,
  cache = true,
  signal,
}: TreeOptions): Promise<TreeSelection> {
  const needsGit = base !== undefined || head !== undefined;
  const repository = await (needsGit ? openRepository : findRepository)(cwd, { signal });
  if (!repository) return selectDirectory(cwd);
  const folder = repository.bare
    ? ""
    : relative(realPath(repository.root), realPath(cwd)).replaceAll(sep, "/");
  if (base !== undefined) {
    const change = await openPatchTrees(
      await resolvePatch(repository, { base, head: head ?? "HEAD" }),
      cache,
    );
    return { tree: change.after, change, repository, folder };
  }
  const isStored = needsGit || repository.bare;
  // An example or a fixture with a package.json is a project of its own.
  const isOwnProject =
    roleByName(joinPath(folder, "package.json")).role !== "production" &&
    existsSync(join(cwd, "package.json"));
  if (!isStored && isOwnProject) return selectDirectory(cwd);
  const listing = isStored
    ? resolveCommit(repository, head ?? "HEAD").then((id) => readSnapshot(repository, id))
    : readWorkingTree(repository);
  const store = openStore(repository, cache);
  const snapshot = await listing;
  const isIgnored =
    !isStored &&
    folder !== "" &&
    ![...snapshot.files.keys()].some((path) => isUnder(folder, path) && path !== folder);
  return isIgnored ? selectDirectory(cwd) : { tree: { snapshot, store }, repository, folder };
}

async function selectDirectory(directory: string): Promise<TreeSelection> {
  return { tree: { snapshot: await readDirectory(directory), store: new Store() }, folder: "" };
}
