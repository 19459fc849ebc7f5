import type { Repository } from "#core";
import { findEntryPoints, openSubject } from "#orphan-detector";

export async function inferEntries({ root, signal }: Repository): Promise<string[]> {
  const { tree } = await openSubject({ cwd: root, signal });
  return [...new Set((await findEntryPoints(tree)).map(({ file }) => file))];
}

export async function leaksOf(_r: Repository, _k: readonly string[]): Promise<string[]> {
  return [];
}
