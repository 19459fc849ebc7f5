import { readTasks } from "../tasks/history.js";
import type { Workspace } from "../workspace.js";
import { remarksIn } from "./phrases.js";
import { forgottenAt, reinforce } from "./store.js";

const READ_CHARACTERS = 2000;
const MOST_REMARKS = 5;

/** Takes what a request says of the person's wishes, and what the latest requests show. */
export function noticePreferences(workspace: Workspace, input: string): void {
  const remarks = remarksIn(input.slice(0, READ_CHARACTERS)).slice(0, MOST_REMARKS);
  for (const { name, value, source } of remarks) reinforce(workspace, name, value, source);

  const limit = workspace.settings.patternSize;
  const afterId = forgottenAt(workspace, "language");
  const latest = [...readTasks(workspace.ledger, { afterId, newestFirst: true, limit })];
  const language = latest[0]?.language;
  if (language && latest.length === limit && latest.every((task) => task.language === language)) {
    reinforce(workspace, "language", language, "observed");
  }
}
