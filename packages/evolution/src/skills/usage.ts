import type { Query } from "#ledger";
import { countOf } from "../collections.js";
import { readTasks } from "../tasks/history.js";
import { needleOf, Phrases } from "../tasks/words.js";
import { isVisible } from "../users.js";
import type { Workspace } from "../workspace.js";
import type { SkillText } from "./front-matter.js";
import { SKILL, type Outcomes, type SkillEntry } from "./store.js";

/** One entry for each turn in which `contextFor` gave a skill, which is its subject. */
const SKILL_USE = "skill-use";
const MAX_TASKS_READ = 2000;

type Scope = Pick<SkillText, "triggers" | "user">;

export interface Usage {
  /** How many turns it was given to. */
  uses: number;
  /** The tasks that its triggers match, before and after it was first enabled. */
  before: Outcomes;
  after: Outcomes;
}

export function recordUses({ ledger }: Workspace, skills: readonly { name: string }[]): void {
  for (const { name } of skills) ledger.append({ kind: SKILL_USE, subject: name });
}

/** `undefined` for a skill that was never enabled. */
export function usageOf(workspace: Workspace, name: string, scope: Scope): Usage | undefined {
  const { ledger } = workspace;
  const [first] = ledger.list<SkillEntry["data"]>({
    kind: SKILL,
    subject: name,
    status: "enabled",
    limit: 1,
  });
  return (
    first && {
      uses: ledger.count({ kind: SKILL_USE, subject: name }),
      before: first.data.before ?? outcomesOf(workspace, scope, { beforeId: first.id }),
      after: outcomesOf(workspace, scope, { afterId: first.id }),
    }
  );
}

/** How the latest tasks of a range went, of those that a skill would be given to. */
export function outcomesOf({ ledger }: Workspace, { triggers, user }: Scope, range: Query): Outcomes {
  const needles = triggers.map(needleOf);
  const tasks = [...readTasks(ledger, { ...range, newestFirst: true, limit: MAX_TASKS_READ })].filter(
    (task) => {
      const phrases = new Phrases([task.request, ...task.keywords].join(" "));
      return isVisible(user, task.user) && needles.some((needle) => phrases.find(needle) !== -1);
    },
  );
  return { tasks: tasks.length, successes: countOf(tasks, ({ success }) => success) };
}
