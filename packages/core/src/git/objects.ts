import { createHash } from "node:crypto";
import { GateError } from "../errors.js";
import { enforceLimit } from "../limits.js";
import { SUBMODULE, type Snapshot, type TreeEntry } from "../snapshot.js";
import { Recent } from "./recent.js";
import type { Repository } from "./repository.js";

/**
 * The raw content of objects, by full id, through one `git cat-file`. A missing one throws, unless
 * `upTo` is given: then those that are missing, or have more bytes than that, are left out.
 */
export async function readObjects(
  repository: Repository,
  ids: Iterable<string>,
  nameOf: (id: string) => string = (id) => `Object ${id}`,
  upTo?: number,
): Promise<Map<string, Buffer>> {
  const wanted = new Set(ids);
  const objects = new Map<string, Buffer>();
  if (wanted.size === 0) return objects;
  let header = "";
  let open: { id: string; body: Buffer; filled: number } | undefined;
  let skipping = 0;
  const onOutput = (chunk: Buffer): void => {
    for (let at = 0; at < chunk.length;) {
      if (skipping > 0) {
        const skipped = Math.min(skipping, chunk.length - at);
        at += skipped;
        skipping -= skipped;
        continue;
      }
      if (open) {
        const copied = chunk.copy(open.body, open.filled, at);
        at += copied;
        open.filled += copied;
        if (open.filled < open.body.length) continue;
        objects.set(open.id, open.body.subarray(0, -1));
        open = undefined;
        continue;
      }
      const end = chunk.indexOf("\n", at);
      header += chunk.toString("latin1", at, end === -1 ? chunk.length : end);
      if (end === -1) return;
      const line = header;
      header = "";
      at = end + 1;
      if (upTo !== undefined && line.endsWith(" missing")) continue;
      const { id, size } = parseHeader(line);
      // One more byte, for the line break that ends each object.
      if (upTo !== undefined && size > upTo) {
        skipping = size + 1;
        continue;
      }
      enforceLimit("fileSize", size, nameOf(id));
      open = { id, body: Buffer.allocUnsafe(size + 1), filled: 0 };
    }
  };
  await repository.run(["cat-file", "--batch", "--buffer"], {
    input: `${[...wanted].join("\n")}\n`,
    onOutput,
  });
  for (const id of wanted) if (!objects.has(id) && upTo === undefined) throw missingObject(id);
  return objects;
}

export async function objectSizes(
  repository: Repository,
  ids: Iterable<string>,
): Promise<Map<string, number>> {
  const input = [...new Set(ids)].map((id) => `${id}\n`).join("");
  if (input === "") return new Map();
  const lines = (await repository.text(["cat-file", "--batch-check", "--buffer"], { input })).split("\n");
  return new Map(lines.map(parseHeader).map(({ id, size }) => [id, size]));
}

function parseHeader(line: string): { id: string; size: number } {
  const [id = "", , size] = line.split(" ");
  if (size === undefined) throw missingObject(id);
  return { id, size: Number(size) };
}

function missingObject(id: string): GateError {
  return new GateError(
    `Object ${id} is missing from the repository.`,
    "Fetch the whole history (`git fetch --unshallow`), or find the damage with `git fsck`.",
  );
}

/** The id that git gives these bytes. */
export function objectId(
  format: Repository["objectFormat"],
  type: "blob" | "tree" | "commit",
  bytes: Uint8Array,
): string {
  return createHash(format).update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
}

const snapshots = new WeakMap<Repository, Map<string, Promise<Snapshot>>>();
const SNAPSHOTS_KEPT = 4;
const listings = new Recent<Snapshot["files"]>(SNAPSHOTS_KEPT);
const fileRows = new Recent<string>(16);
const singleFiles = new Recent<Map<string, Buffer>>(4);

/** The files of a tree or commit, given by full id. The checks of one run share a listing. */
export function readSnapshot(repository: Repository, id: string): Promise<Snapshot> {
  const known = snapshots.get(repository) ?? new Map<string, Promise<Snapshot>>();
  snapshots.set(repository, known);
  const snapshot = known.get(id) ?? openTree(repository, id);
  known.set(id, snapshot);
  for (const oldest of known.keys()) if (known.size > SNAPSHOTS_KEPT) known.delete(oldest);
  return snapshot;
}

async function listTree(repository: Repository, tree: string): Promise<Snapshot["files"]> {
  const rows = (await repository.run(["ls-tree", "-r", "-z", "--full-tree", tree])).stdout
    .toString()
    .split("\0");
  rows.pop();
  enforceLimit("fileCount", rows.length, "The tree");
  const files = new Map<string, TreeEntry>();
  for (const row of rows) {
    const tab = row.indexOf("\t");
    files.set(row.slice(tab + 1), {
      mode: row.slice(0, 6),
      id: row.slice(row.lastIndexOf(" ", tab) + 1, tab),
    });
  }
  return files;
}

async function openTree(repository: Repository, tree: string): Promise<Snapshot> {
  const files = await listings.get(repository, tree, "", () => listTree(repository, tree));
  const read: Snapshot["read"] = async (paths, upTo) => {
    const wanted = [...paths].flatMap((path) => {
      const entry = files.get(path);
      return entry && entry.mode !== SUBMODULE ? [{ path, id: entry.id }] : [];
    });
    const blobs = await readObjects(
      repository,
      wanted.map(({ id }) => id),
      (id) => wanted.find((file) => file.id === id)?.path ?? id,
      upTo,
    );
    return new Map(wanted.filter(({ id }) => blobs.has(id)).map(({ path, id }) => [path, blobs.get(id)!]));
  };
  return { files, read };
}

/** One file of a tree or commit, without listing the rest. Anything but a regular file is absent. */
export async function readTreeFile(
  repository: Repository,
  tree: string,
  path: string,
): Promise<Buffer | undefined> {
  const args = ["--literal-pathspecs", "ls-tree", "-z", "--full-tree", tree, "--", path];
  const row = await fileRows.get(repository, tree, path, () => repository.text(args));
  const id = /^100\d{3} blob (\w+)\t/.exec(row)?.[1];
  if (id === undefined) return undefined;
  return (await singleFiles.get(repository, id, "", () => readObjects(repository, [id], () => path))).get(id);
}

/** Files that moved between two trees, edited or not: new path to old path. */
export async function findRenames(
  repository: Repository,
  from: string,
  to: string,
): Promise<Map<string, string>> {
  const options = ["-r", "-z", "--find-renames", "-l5000", "--diff-filter=R", "--name-status"];
  const fields = (await repository.text(["diff-tree", ...options, from, to])).split("\0");
  const renames = new Map<string, string>();
  for (let at = 0; at + 2 < fields.length; at += 3) renames.set(fields[at + 2]!, fields[at + 1]!);
  return renames;
}
