import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { openRepository, POLICY_PATH } from "#core";

/**
 * The directory to judge. The event's follows the agent: into another working tree of the project, which
 * is where its work is, but also into /tmp or a clone of something else, which is not.
 */
export async function workplace(reported: string): Promise<string> {
  const cwd = resolve(reported);
  const project = process.env.CLAUDE_PROJECT_DIR;
  if (!project || resolve(project) === cwd) return cwd;
  const [home, here] = await Promise.all(
    [project, cwd].map((it) => openRepository(it).catch(() => undefined)),
  );
  const hasLeft = home && home.stateDir !== here?.stateDir && existsSync(join(home.root, POLICY_PATH));
  return hasLeft ? project : cwd;
}
