import { parseTime } from "#ledger";
import { findPatterns } from "./find.js";
import { proposeSkills } from "../skills/propose.js";
import { rewriteDrafts } from "../skills/rewrite.js";
import { tasksById } from "../tasks/history.js";
import { exampleOf } from "../users.js";
import type { Workspace } from "../workspace.js";

type Patterns = ReturnType<typeof findPatterns>;

export interface PatternReport extends Pick<Patterns, "read" | "setbacks"> {
  tasks: (Omit<Patterns["tasks"][number], "latest"> & { example: string; skill?: string })[];
}

/**
 * What recurs since a date, or an age such as `7d`. Each recurring task comes with its newest request, and
 * with the skill that is drafted for it.
 */
export async function reportPatterns(workspace: Workspace, since?: string): Promise<PatternReport> {
  const found = findPatterns(workspace, since === undefined ? undefined : parseTime(since, Date.now()));
  const skills = proposeSkills(workspace, found.tasks);
  await rewriteDrafts(workspace, skills);
  const tasks = found.tasks.map((pattern) => {
    const { latest, ...rest } = pattern;
    const example = exampleOf(tasksById(workspace.ledger, latest), workspace.user);
    return { ...rest, example, skill: skills.get(pattern) };
  });
  return { read: found.read, tasks, setbacks: found.setbacks };
}
