export const SYMLINK = "120000";
export const SUBMODULE = "160000";

export interface TreeEntry {
  /** git's mode: 100644, 100755, 120000 for a symlink, 160000 for a submodule. */
  mode: string;
  /** git's object id, so equal ids mean equal bytes. */
  id: string;
}

/** The files of one tree, keyed by their path from its root, with forward slashes. */
export interface Snapshot {
  readonly files: ReadonlyMap<string, TreeEntry>;
  /**
   * Ask for many at once: a call may start a process. Absent paths and submodules are left out.
   *
   * @param maxBytes For optional files: leaves out those that are larger, or whose object is missing.
   */
  read(paths: Iterable<string>, maxBytes?: number): Promise<Map<string, Buffer>>;
}

export interface FileChange {
  path: string;
  before: TreeEntry | undefined;
  after: TreeEntry | undefined;
}

export function isRegularFile(entry: TreeEntry | undefined): boolean {
  return entry?.mode.startsWith("100") ?? false;
}

/** Compares the listings themselves, which no git setting can make hide a change. */
export function changedFiles(from: Snapshot, to: Snapshot): FileChange[] {
  const changes: FileChange[] = [];
  for (const [path, after] of to.files) {
    const before = from.files.get(path);
    if (before?.id !== after.id || before.mode !== after.mode) changes.push({ path, before, after });
  }
  for (const [path, before] of from.files) {
    if (!to.files.has(path)) changes.push({ path, before, after: undefined });
  }
  return changes;
}
