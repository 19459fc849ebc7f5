import { GateError, isRegularFile, objectId, type Repository, type TreeEntry } from "#core";
import type { ReadObject } from "./object-reader.js";

export const DIRECTORY = "040000";
export const SYMLINK = "120000";
const SUBMODULE = "160000";
const ENTRIES_KEPT = 500_000;

/** Keyed by the bytes of each name, read as Latin-1, so that names which are not UTF-8 stay apart. */
type Listing = ReadonlyMap<string, TreeEntry>;

/** A file, symlink or submodule that differs between two trees. */
export interface Difference {
  path: string;
  /** The exact bytes of the path, as Latin-1. */
  rawPath: string;
  before: TreeEntry | undefined;
  after: TreeEntry | undefined;
}

/** Reads trees on demand. It compares the objects themselves, which no git setting can make hide a change. */
export class Trees {
  readonly empty: string;
  readonly read: ReadObject;
  readonly #listings = new Map<string, Promise<Listing>>();
  #entries = 0;

  constructor(repository: Repository, read: ReadObject) {
    this.empty = objectId(repository.objectFormat, "tree", new Uint8Array());
    this.read = read;
  }

  async entry(tree: string, path: string): Promise<TreeEntry | undefined> {
    let found: TreeEntry | undefined = { mode: DIRECTORY, id: tree };
    for (const name of Buffer.from(path).toString("latin1").split("/")) {
      found = (await this.#list(this.#subtree(found))).get(name);
    }
    return found;
  }

  /** The id of a regular file. Anything else at that path is absent. */
  async fileId(tree: string, path: string): Promise<string | undefined> {
    const entry = await this.entry(tree, path);
    return isRegularFile(entry) ? entry?.id : undefined;
  }

  async directory(tree: string, path: string): Promise<string> {
    return this.#subtree(await this.entry(tree, path));
  }

  /** Descends only where ids differ. `prefix` is the raw path of both trees, with its slash. */
  async compare(from: string, to: string, prefix = ""): Promise<Difference[]> {
    if (from === to) return [];
    const [old, current] = await Promise.all([this.#list(from), this.#list(to)]);
    const found: Difference[] = [];
    const below: Promise<Difference[]>[] = [];
    const visit = (name: string, was: TreeEntry | undefined, is: TreeEntry | undefined): void => {
      if (was?.id === is?.id && was?.mode === is?.mode) return;
      const rawPath = prefix + name;
      const [before, after] = [was, is].map((entry) => (entry?.mode === DIRECTORY ? undefined : entry));
      if (before || after) {
        found.push({ path: Buffer.from(rawPath, "latin1").toString(), rawPath, before, after });
      }
      if (before !== was || after !== is) {
        below.push(this.compare(this.#subtree(was), this.#subtree(is), `${rawPath}/`));
      }
    };
    for (const [name, entry] of current) visit(name, old.get(name), entry);
    for (const [name, entry] of old) if (!current.has(name)) visit(name, entry, undefined);
    return [found, ...(await Promise.all(below))].flat();
  }

  #subtree(entry: TreeEntry | undefined): string {
    return entry?.mode === DIRECTORY ? entry.id : this.empty;
  }

  #list(id: string): Promise<Listing> {
    if (id === this.empty) return Promise.resolve(new Map());
    if (this.#entries > ENTRIES_KEPT) {
      this.#listings.clear();
      this.#entries = 0;
    }
    const listing =
      this.#listings.get(id) ??
      this.read(id, "tree").then((bytes) => {
        const entries = parseTree(id, bytes);
        this.#entries += entries.size;
        return entries;
      });
    this.#listings.set(id, listing);
    return listing;
  }
}

/** Refuses what git itself never writes: two readers could take such a tree for different files. */
function parseTree(id: string, bytes: Buffer): Listing {
  const text = bytes.toString("latin1");
  const entries = new Map<string, TreeEntry>();
  let previous = "";
  for (let at = 0; at < text.length;) {
    const space = text.indexOf(" ", at);
    const end = text.indexOf("\0", at);
    const next = end + 1 + id.length / 2;
    const mode = canonicalMode(text.slice(at, space));
    if (space === -1 || end < space || next > text.length || !mode) throw malformed(id, "cannot be parsed");
    const name = text.slice(space + 1, end);
    if (/^(\.{0,2}|\.git)$|\//i.test(name)) throw malformed(id, `has an entry named "${name}"`);
    if (entries.has(name)) throw malformed(id, `lists "${name}" twice`);
    const sortKey = mode === DIRECTORY ? `${name}/` : name;
    if (sortKey < previous) throw malformed(id, "is not sorted");
    entries.set(name, { mode, id: bytes.toString("hex", end + 1, next) });
    [previous, at] = [sortKey, next];
  }
  return entries;
}

function canonicalMode(mode: string): string | undefined {
  if (mode === "100644" || mode === SYMLINK || mode === SUBMODULE) return mode;
  if (mode === "40000" || mode === DIRECTORY) return DIRECTORY;
  if (!/^100[0-7]{3}$/.test(mode)) return undefined;
  return Number.parseInt(mode, 8) & 0o100 ? "100755" : "100644";
}

function malformed(id: string, flaw: string): GateError {
  return new GateError(
    `The tree ${id} ${flaw}, so what a checkout would hold is not certain.`,
    "Make the commit again with git itself; `git fsck` shows the flaw.",
  );
}
