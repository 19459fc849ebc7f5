import { readdir } from "node:fs/promises";
import { errorCode, GateError, listSome, readIfPresent } from "#core";
import type { Entry } from "#ledger";
import { statePath, type Workspace } from "../workspace.js";

export const SKILL = "skill";
const NAME = /^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/;

/** The pattern that a draft came from. */
export interface Origin {
  intent: string;
  domain: string;
  chain: string[];
  /** The user whose words the draft quotes. */
  user?: string;
}

export interface Outcomes {
  tasks: number;
  successes: number;
}

/** Its subject is the skill's name, and its status `proposed`, `enabled`, `disabled` or `deleted`. */
export type SkillEntry = Entry<{
  version: 1;
  origin?: Origin;
  /** The hash of the file that was signed, or of a draft as the rules wrote it. */
  sha256?: string;
  /** The matching tasks before it was first enabled. They are counted then, since pruning removes them. */
  before?: Outcomes;
  /** In hexadecimal, which masking leaves alone. */
  signature?: string;
}>;

/** The text is a file, so that a person can edit it. Its state is in the ledger. */
export interface StoredSkill {
  name: string;
  path: string;
  content: Buffer;
}

export function skillPath({ repository }: Workspace, name: string): string {
  return statePath(repository, "skills", name, "SKILL.md");
}

export async function readSkill(workspace: Workspace, name: string): Promise<StoredSkill | undefined> {
  if (!NAME.test(name)) return undefined;
  const path = skillPath(workspace, name);
  const content = await readIfPresent(path);
  return content && { name, path, content };
}

/** Every skill in the folder, sorted by name, including those that a person put there. */
export async function readSkills(workspace: Workspace): Promise<StoredSkill[]> {
  const names: string[] = await readdir(statePath(workspace.repository, "skills")).catch((error: unknown) => {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  });
  const skills: StoredSkill[] = [];
  for (const name of names.sort()) {
    const skill = await readSkill(workspace, name);
    if (skill) skills.push(skill);
  }
  return skills;
}

export async function requireSkill(workspace: Workspace, name: string): Promise<StoredSkill> {
  const skill = await readSkill(workspace, name);
  if (skill) return skill;
  const names = (await readSkills(workspace)).map((it) => it.name);
  const remedy =
    names.length > 0 ? `The skills are: ${listSome(names, 10)}.` : "`fitness-gate skill list` drafts them.";
  throw new GateError(`There is no skill named "${name}".`, remedy);
}

export function latestEntry({ ledger }: Workspace, name: string, beforeId?: number): SkillEntry | undefined {
  return ledger.latest({ kind: SKILL, subject: name, beforeId });
}

export function addEntry(
  { ledger }: Workspace,
  name: string,
  status: "proposed" | "enabled" | "disabled" | "deleted",
  { actor, ...data }: Omit<SkillEntry["data"], "version"> & { actor?: string } = {},
): SkillEntry {
  return ledger.append({
    kind: SKILL,
    subject: name,
    status,
    actor,
    data: { version: 1, ...data },
    durable: true,
  });
}
