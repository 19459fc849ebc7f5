import { GateError } from "#core";

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  /** The commit without its signature headers: the bytes that were signed. */
  payload: Buffer;
  signatures: { header: string; text: string; afterCommitter: boolean }[];
}

/** Reads a raw commit, whose parents no graft, replace ref or shallow mark has touched. */
export function parseCommit(id: string, bytes: Buffer): Commit {
  const text = bytes.toString("latin1");
  const hex = `[0-9a-f]{${id.length}}`;
  const [, tree, parentLines = ""] = new RegExp(`^tree (${hex})\n((?:parent ${hex}\n)*)`).exec(text) ?? [];
  if (!tree) throw new GateError(`The commit ${id} cannot be parsed.`, "Find the damage with `git fsck`.");
  const blank = text.indexOf("\n\n");
  const end = blank === -1 ? text.length : blank + 1;
  const kept: string[] = [];
  const signatures: Commit["signatures"] = [];
  for (const field of text.slice(0, end).split(/(?<=\n)(?! )/)) {
    const header = /^(gpgsig(?:-sha256)?) /.exec(field)?.[1];
    if (header === undefined) {
      kept.push(field);
      continue;
    }
    signatures.push({
      header,
      text: field.slice(header.length + 1).replaceAll("\n ", "\n"),
      afterCommitter: kept.some((earlier) => earlier.startsWith("committer ")),
    });
  }
  const parents = parentLines.split("\n").flatMap((line) => (line ? [line.slice("parent ".length)] : []));
  return { id, tree, parents, payload: Buffer.from(kept.join("") + text.slice(end), "latin1"), signatures };
}
