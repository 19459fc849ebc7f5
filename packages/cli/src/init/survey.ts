import type { Repository } from "#core";
export async function inferEntries(_r: Repository): Promise<string[]> {
  return [];
}
export async function leaksOf(_r: Repository, _k: readonly string[]): Promise<string[]> {
  return [];
}
