import type { Repository } from "#core";
import { findKernelLeaks } from "#fitness-gate";
import { findEntryPoints, openSubject } from "#orphan-detector";

export async function inferEntries({ root, signal }: Repository): Promise<string[]> {
  const { tree } = await openSubject({ cwd: root, signal });
  return [...new Set((await findEntryPoints(tree)).map(({ file }) => file))];
}

export async function leaksOf(repository: Repository, kernel: readonly string[]): Promise<string[]> {
  return (await findKernelLeaks(repository, kernel)).map(({ file }) => file);
}
