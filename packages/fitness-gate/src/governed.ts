import { join } from "node:path";
import { openRepository, readIfPresent, type Repository } from "#core";

/** In the git directory of a supervised checkout, it names the repository that the checkout came from. */
export const ORIGIN_FILE = "fitness-gate-origin";

/** The governed repository, also for an agent that `supervise` runs in a checkout of it. */
export async function openGoverned(cwd: string, signal?: AbortSignal): Promise<Repository> {
  const repository = await openRepository(cwd, { signal });
  const origin = await readIfPresent(join(repository.gitDir, ORIGIN_FILE));
  return origin ? openRepository(origin.toString(), { signal }) : repository;
}
