import { mask, unique } from "#core";
import { toolSetOf } from "../patterns/chains.js";
import { recentTasks, type Task } from "../tasks/history.js";
import type { Workspace } from "../workspace.js";
import { findPreferenceMentions, type PreferenceMention } from "./phrases.js";
import { forgottenAt, reinforce } from "./store.js";

const MAX_CHARACTERS_READ = 2000;
const MAX_MENTIONS = 5;

/** Records the preferences that the user's latest request states, those that a model inferred, and their habits. */
export function detectPreferences(
  workspace: Workspace,
  input: string,
  inferred: readonly PreferenceMention[] = [],
): void {
  const { ledger, user } = workspace;
  // Masked before it is cut into sentences, since half a secret is no longer recognised.
  const stated = findPreferenceMentions(mask(input).slice(0, MAX_CHARACTERS_READ)).slice(0, MAX_MENTIONS);
  const own = recentTasks(ledger).filter((task) => task.user === user);
  ledger.transaction(() => {
    for (const { name, value, source } of [...stated, ...inferred, ...observeHabits(workspace, own)]) {
      reinforce(workspace, name, value, source);
    }
  });
}

/** The language of the latest requests, and the tools that the latest successes of one kind all used. */
function observeHabits(workspace: Workspace, tasks: readonly Task[]): PreferenceMention[] {
  const last = tasks.at(-1);
  if (!last) return [];
  const size = workspace.settings.patternSize;
  const observe = (
    name: string,
    value: string | undefined,
    among: readonly Task[],
    holds: (task: Task) => boolean,
  ): PreferenceMention[] => {
    const latest = among.slice(-size);
    const isHabit =
      value && latest.length === size && latest.every(holds) && latest[0]!.id > forgottenAt(workspace, name);
    return isHabit ? [{ name, value, source: "observed" }] : [];
  };
  const { intent, domain, language, chain } = last;
  const alike = tasks.filter((task) => task.intent === intent && task.domain === domain);
  const usedSameTools = (task: Task): boolean => task.success && toolSetOf(task.chain) === toolSetOf(chain);
  return [
    ...observe("language", language, tasks, (task) => task.language === language),
    ...observe(`tools for ${intent}/${domain}`, unique(chain).sort().join(", "), alike, usedSameTools),
  ];
}
