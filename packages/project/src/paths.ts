// Paths within a snapshot: forward slashes, no leading dot, and "" for the root.
import { posix } from "node:path";

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

const NEEDS_NORMALIZING = /(^|\/)\.{0,2}(\/|$)/;

export function joinPath(folder: string, path: string): string {
  // Every import is joined to a folder, and most are `./name`, for which `normalize` is slow and not needed.
  const plain = `${folder}/${path.startsWith("./") ? path.slice(2) : path}`;
  if (!NEEDS_NORMALIZING.test(plain)) return plain;
  const joined = posix.normalize(`${folder || "."}/${path}`).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

export function isUnder(folder: string, path: string): boolean {
  return (
    folder === "" ||
    (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"))
  );
}

/** What follows `folder` in a path under it. */
export function below(folder: string, path: string): string {
  return folder === "" ? path : path.slice(folder.length + 1);
}

/** The folder itself, then each one above it, the root last. */
export function upwards(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; at !== "";) folders.push((at = folderOf(at)));
  return folders;
}

/** Appends to the list under a key, which it starts if there is none. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** The modules that lie least deep. A folder's index counts as lying where its folder does. */
export function shallowest(files: readonly string[]): string[] {
  const depthOf = (file: string): number => file.replace(/\/index\.\w+$/, "").split("/").length;
  const least = files.reduce((depth, file) => Math.min(depth, depthOf(file)), Infinity);
  return files.filter((file) => depthOf(file) === least);
}
