import { groupBy } from "#core";
import { countOf } from "../collections.js";
import { latestConclusions } from "../reflection/history.js";
import { OTHER } from "../tasks/fingerprint.js";
import { recentTasks, unseenDomains } from "../tasks/history.js";
import type { Workspace } from "../workspace.js";
import { STUDY, type Topic } from "./notes.js";

/**
 * What to study, in order: the choice of the latest deep reflection, and then the topic that has waited longest.
 * Among topics never tried, the policy's come before the blind spots.
 */
export function topicsToStudy(workspace: Workspace): Topic[] {
  const { ledger, settings } = workspace;
  const lastTried = ({ topic }: Topic): number => ledger.latest({ kind: STUDY, subject: topic })?.id ?? 0;
  const named = Object.entries(settings.study?.roles ?? {}).flatMap(([role, topics]) =>
    topics.map((topic): Topic => ({ topic, role, source: "policy" })),
  );
  const found = blindSpots(workspace).map((topic): Topic => ({ topic, source: "blind spot" }));
  const waiting = [...named, ...found].sort((a, b) => lastTried(a) - lastTried(b));

  const deep = latestConclusions(workspace);
  if (!deep?.data.nextTopic) return waiting;
  const chosen: Topic = { topic: deep.data.nextTopic, source: "reflection" };
  return lastTried(chosen) > deep.id ? waiting : [chosen, ...waiting];
}

/** The domains in which tasks mostly fail, and those never seen. Both are the gate's words, and no user's. */
function blindSpots({ ledger, settings }: Workspace): string[] {
  const failing = [...groupBy(recentTasks(ledger), ({ domain }) => domain)]
    .filter(([domain, tasks]) => domain !== OTHER && tasks.length >= settings.patternSize)
    .filter(([, tasks]) => countOf(tasks, ({ success }) => !success) * 2 > tasks.length)
    .map(([domain]) => domain);
  return [...failing, ...(unseenDomains(ledger) ?? [])].map((domain) => `tasks about ${domain}`);
}
