import { Phrases } from "../tasks/words.js";
import { isVisible } from "../users.js";
import type { Workspace } from "../workspace.js";
import { parseSkill } from "./front-matter.js";
import { skillStatus } from "./state.js";
import { latestEntry, readSkill, SKILL, type StoredSkill } from "./store.js";

const MAX_SKILLS = 3;

export interface OfferedSkill {
  name: string;
  description: string;
  /** The body of its SKILL.md, as a person signed it. */
  instructions: string;
}

/** The enabled skills with a trigger in the request, those with the most such triggers first. */
export async function matchSkills(workspace: Workspace, request: string): Promise<OfferedSkill[]> {
  const phrases = new Phrases(request);
  const signed = workspace.ledger.list({ kind: SKILL, status: "enabled" });
  const matches: { stored: StoredSkill; offer: OfferedSkill; hits: number }[] = [];
  for (const name of new Set(signed.map(({ subject = "" }) => subject))) {
    const stored = latestEntry(workspace, name)?.status === "enabled" && (await readSkill(workspace, name));
    if (!stored) continue;
    const { triggers, user, ...text } = await parseSkill(stored.content);
    if (!isVisible(user, workspace.user)) continue;
    const hits = triggers.filter((trigger) => phrases.has(trigger)).length;
    if (hits > 0) matches.push({ stored, offer: { name, ...text }, hits });
  }
  const offers: OfferedSkill[] = [];
  for (const { stored, offer } of matches.sort((a, b) => b.hits - a.hits)) {
    if (offers.length === MAX_SKILLS) break;
    if ((await skillStatus(workspace, stored)).state === "enabled") offers.push(offer);
  }
  return offers;
}
