import { posix } from "node:path";
import {
  changedFiles,
  findRenames,
  objectSizes,
  readObjects,
  readSnapshot,
  SUBMODULE,
  SYMLINK,
  type Patch,
  type Repository,
  type Snapshot,
  type TreeEntry,
} from "#core";
import { skillLocator } from "./skills/locate.js";

/** One version of a file. */
export interface FileText {
  path: string;
  text: string;
  isLink: boolean;
  /** It is a SKILL.md, or belongs to one. */
  inSkill: boolean;
}

export interface Change {
  /** For a file that moved, its version at the old path. */
  before: FileText | undefined;
  after: FileText | undefined;
}

export interface Contents {
  changes: Change[];
  /** The text of each commit of the range, by id. Read with the files, to spare a process. */
  commits: Map<string, string>;
}

const BATCH_BYTES = 32 * 1024 * 1024;
const FEW_OBJECTS = 32;

/** Compares listings and reads blobs, so neither attributes nor settings can hide a change. */
export async function readContents({ repository, before, after, commits }: Patch): Promise<Contents> {
  const [from, to] = await Promise.all([readSnapshot(repository, before), readSnapshot(repository, after)]);
  const changed = changedFiles(from, to);
  const mayHaveMoves = changed.some((file) => !file.before) && changed.some((file) => !file.after);
  const entries = changed.flatMap((file) => [file.before, file.after]).filter(hasContent);
  const [blobs, renames] = await Promise.all([
    readObjects(
      repository,
      [...entries.map(({ id }) => id), ...commits],
      (id) => changed.find((file) => file.after?.id === id || file.before?.id === id)?.path ?? id,
    ),
    mayHaveMoves ? findRenames(repository, before, after) : new Map<string, string>(),
  ]);
  const [oldVersion, newVersion] = [versionsIn(from, blobs), versionsIn(to, blobs)];
  const movedAway = new Set(renames.values());
  const changes = changed
    .filter(({ path }) => !movedAway.has(path))
    .map(({ path }) => ({ before: oldVersion(renames.get(path) ?? path), after: newVersion(path) }));
  return { changes, commits: new Map(commits.map((id) => [id, blobs.get(id)!.toString()])) };
}

function hasContent(entry: TreeEntry | undefined): entry is TreeEntry {
  return entry !== undefined && entry.mode !== SUBMODULE;
}

function versionsIn(tree: Snapshot, blobs: Map<string, Buffer>): (path: string) => FileText | undefined {
  const inSkill = skillLocator(tree.files.keys());
  return (path) => {
    const entry = tree.files.get(path);
    if (!hasContent(entry)) return undefined;
    return {
      path,
      text: searchable(blobs.get(entry.id)!),
      isLink: entry.mode === SYMLINK,
      inSkill: inSkill(path),
    };
  };
}

/**
 * No file is passed over as binary, since one NUL would then hide a script. Dropping the NULs behind a
 * UTF-16 mark reveals its ASCII, whether or not the mark tells the truth.
 */
export function searchable(bytes: Buffer): string {
  const isWide = bytes.length >= 2 && [0xfffe, 0xfeff].includes(bytes.readUInt16BE());
  return isWide ? bytes.toString("utf8", 2).replaceAll("\0", "") : bytes.toString().replace(/^\ufeff/, "");
}

/** Reads any number of objects in bounded memory. */
export async function* streamObjects(
  repository: Repository,
  ids: readonly string[],
): AsyncGenerator<[string, Buffer]> {
  const sizes = ids.length > FEW_OBJECTS ? await objectSizes(repository, ids) : undefined;
  let batch: string[] = [];
  let bytes = 0;
  for (const id of ids) {
    batch.push(id);
    bytes += sizes?.get(id) ?? 0;
    if (bytes < BATCH_BYTES) continue;
    yield* await readObjects(repository, batch);
    [batch, bytes] = [[], 0];
  }
  yield* await readObjects(repository, batch);
}

export function extensionOf(path: string): string {
  return posix.extname(path).slice(1).toLowerCase();
}

/** Gives the line of an offset in `text`, from 1. */
export function lineFinder(text: string): (offset: number) => number {
  let at = 0;
  let line = 1;
  // Offsets mostly come in order, so each search goes on from the last.
  return (offset) => {
    if (offset < at) [at, line] = [0, 1];
    for (; at < offset; at++) if (text[at] === "\n") line++;
    return line;
  };
}

/** Of equal length and with the same lines, so that offsets hold. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
