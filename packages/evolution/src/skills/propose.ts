import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { groupBy, unique } from "#core";
import { groupChains, toolSetOf } from "../patterns/chains.js";
import { findTaskPatterns, type TaskPattern } from "../patterns/tasks.js";
import { OTHER } from "../tasks/fingerprint.js";
import { readTasks, tasksById, type Task } from "../tasks/history.js";
import type { Workspace } from "../workspace.js";
import { deservesSkill, draftSkill, nameFor } from "./draft.js";
import { materialOf } from "./material.js";
import { addOffer } from "./offers.js";
import { digestOf } from "./state.js";
import { addEntry, latestEntry, SKILL, skillPath, type Origin, type SkillEntry } from "./store.js";

/** A person has to read each draft. Further patterns wait for the next call. */
const MAX_NEW_DRAFTS = 20;

/**
 * Drafts a skill for each pattern that deserves one, and returns the name of each pattern's skill. A pattern is
 * drafted once, so an edit is never overwritten and a deleted skill does not come back. The exception is a draft
 * that belongs to one user: when others do the same work, a shared one follows.
 */
export function proposeSkills(
  workspace: Workspace,
  patterns = findTaskPatterns(readTasks(workspace.ledger), workspace.settings.patternSize),
): Map<TaskPattern, string> {
  const { ledger } = workspace;
  const names = new Map<TaskPattern, string>();
  if (patterns.length === 0) return names;
  // One transaction, so that two processes draft one skill.
  return ledger.transaction(() => {
    const drafts = ledger
      .list<SkillEntry["data"]>({ kind: SKILL, status: "proposed" })
      .flatMap(({ subject: name = "", data: { origin } }) => (origin ? { name, ...origin } : []));
    const byTopic = groupBy(drafts, topicOf);
    let draftsLeft = MAX_NEW_DRAFTS;
    for (const pattern of patterns) {
      const earlier = (byTopic.get(topicOf(originOf(pattern))) ?? []).filter((it) => cameFrom(it, pattern));
      const known = earlier.find(({ user }) => user === undefined) ?? earlier[0];
      const isShared = known !== undefined && known.user === undefined;
      if (!isShared && draftsLeft > 0 && deservesSkill(pattern)) {
        const samples = tasksById(ledger, pattern.latest);
        const users = unique([known, ...samples].flatMap((it) => it?.user ?? []));
        if (!known || users.length > 1) {
          draftsLeft--;
          names.set(pattern, propose(workspace, pattern, samples, users.length === 1 ? users[0] : undefined));
          continue;
        }
      }
      if (known && latestEntry(workspace, known.name)?.status !== "deleted") names.set(pattern, known.name);
    }
    return names;
  });
}

function originOf({ intent, domain, domainGuessed, chain }: TaskPattern): Origin {
  return { intent, domain: domainGuessed ? OTHER : domain, chain };
}

function topicOf({ intent, domain }: Origin): string {
  return `${intent}/${domain}`;
}

/** A pattern's centre moves as tasks come and go. */
function cameFrom({ chain }: Origin, pattern: TaskPattern): boolean {
  const tools = toolSetOf(chain);
  const centres = [chain, pattern.chain].map((steps) => ({ steps, count: 1 }));
  return groupChains(centres).length === 1 || pattern.variants.some((it) => toolSetOf(it) === tools);
}

function propose(
  workspace: Workspace,
  pattern: TaskPattern,
  samples: readonly Task[],
  user: string | undefined,
): string {
  const isTaken = (name: string): boolean =>
    latestEntry(workspace, name) !== undefined || existsSync(skillPath(workspace, name));
  const stem = nameFor(pattern);
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}`;
  const path = skillPath(workspace, name);
  const material = materialOf(pattern, samples, user, workspace.settings.patternSize);
  const content = Buffer.from(draftSkill(name, pattern, material));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { flag: "wx" });
  addEntry(workspace, name, "proposed", {
    origin: { ...originOf(pattern), user },
    sha256: digestOf(content),
  });
  addOffer(workspace, name, pattern, user ?? samples[0]?.user);
  return name;
}
