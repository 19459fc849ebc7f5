import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import { GateError, resolveUserPath, SIGNERS_PATH } from "#core";
import { findActor } from "#fitness-gate";
import type { SkillResult } from "#patch-checks";
import { signDetached } from "#signed-kernel-guard";
import { isVisible } from "../users.js";
import { openWorkspace, type UserOptions, type Workspace } from "../workspace.js";
import { parseSkill } from "./front-matter.js";
import { proposeSkills } from "./propose.js";
import {
  digestOf,
  NAMESPACE,
  payloadOf,
  readSigners,
  skillStatus,
  verify,
  type SkillStatus,
} from "./state.js";
import { addEntry, latestEntry, readSkill, readSkills, requireSkill, type StoredSkill } from "./store.js";
import { outcomesOf, usageOf, type Usage } from "./usage.js";

export interface Skill extends SkillStatus, SkillResult {
  name: string;
  path: string;
  description: string;
  triggers: string[];
  /** The only user to whom it is offered. Absent when it is shared. */
  user?: string;
  /** Present once it has been enabled. */
  usage?: Usage;
  text: string;
}

export interface SkillOptions extends UserOptions {
  name: string;
}

/**
 * Drafts skills for new patterns, then lists those that `user` may see. Without a user it lists all, for the person
 * who signs. Neither the reviewer nor a model is asked, since they may be slow or cost money.
 */
export async function listSkills(options: UserOptions = {}): Promise<Skill[]> {
  const workspace = await openWorkspace(options);
  proposeSkills(workspace);
  const skills: Skill[] = [];
  for (const stored of await readSkills(workspace)) skills.push(await describe(workspace, stored, false));
  return skills.filter(({ user }) => workspace.user === undefined || isVisible(user, workspace.user));
}

export async function showSkill(options: SkillOptions): Promise<Skill> {
  const workspace = await openWorkspace(options);
  return describe(workspace, await findSkill(workspace, options.name), false);
}

/** Judges a skill with the gate's skill check and the policy's reviewer. */
export async function testSkill(options: SkillOptions): Promise<Skill> {
  const workspace = await openWorkspace(options);
  return describe(workspace, await findSkill(workspace, options.name), true);
}

export interface EnableOptions extends SkillOptions {
  /** The path of a private key, or of a public one whose private half is in the ssh-agent. */
  key: string;
  /** Shows the person the exact text that will be signed, and says whether they agree. Only `true` is a yes. */
  confirm?: (skill: Skill) => boolean | Promise<boolean>;
}

/** Signs a skill, and returns its new state. One that the skill check rejects is returned unsigned. */
export async function enableSkill(options: EnableOptions): Promise<Skill> {
  const { name, confirm = () => true, cwd: from = process.cwd() } = options;
  if (typeof options.key !== "string" || options.key === "") {
    throw new GateError(
      "Enabling a skill takes a signature.",
      `Give the key of a signer in ${SIGNERS_PATH}.`,
    );
  }
  const key = resolveUserPath(from, options.key);
  const workspace = await openWorkspace(options);
  const stored = await findSkill(workspace, name);
  const skill = await describe(workspace, stored, true);
  if (skill.verdict === "reject") return skill;
  await assertCanEnable(workspace, skill);
  if ((await confirm(skill)) !== true) {
    throw new GateError(
      "Nothing was signed.",
      "Edit the skill, or delete it with `fitness-gate skill delete`.",
    );
  }

  const before = latestEntry(workspace, name) ?? addEntry(workspace, name, "proposed");
  const payload = payloadOf(stored, before);
  const { root: cwd, signal } = workspace.repository;
  const armoured = await signDetached(payload, { key, cwd, signal, namespace: NAMESPACE });
  const result = await verify(workspace, payload, armoured);
  if (!result.valid) {
    const remedy = `Use a key that ${SIGNERS_PATH} lists on the branch ${workspace.branch}.`;
    throw new GateError(`The skill was not enabled: it ${result.detail}.`, remedy);
  }
  const current = await readSkill(workspace, name);
  workspace.ledger.transaction(() => {
    if (latestEntry(workspace, name)?.id !== before.id || !current?.content.equals(stored.content)) {
      throw new GateError(
        "The skill changed while it was being signed.",
        "Read it again, and enable it then.",
      );
    }
    const signature = Buffer.from(armoured).toString("hex");
    addEntry(workspace, name, "enabled", {
      actor: result.principal,
      sha256: digestOf(stored.content),
      signature,
      before: skill.usage?.before ?? outcomesOf(workspace, skill, {}),
    });
  });
  return { ...skill, ...(await skillStatus(workspace, stored)), usage: usageOf(workspace, name, skill) };
}

/** Taking a capability away needs no signature. */
export async function disableSkill(workspace: Workspace, name: string): Promise<void> {
  await findSkill(workspace, name);
  addEntry(workspace, name, "disabled", { actor: await findActor(workspace.repository) });
}

export async function deleteSkill(workspace: Workspace, name: string): Promise<void> {
  const { path } = await findSkill(workspace, name);
  addEntry(workspace, name, "deleted", { actor: await findActor(workspace.repository) });
  await rm(dirname(path), { recursive: true, force: true });
}

async function findSkill(workspace: Workspace, name: string): Promise<StoredSkill> {
  if (!(await readSkill(workspace, name))) proposeSkills(workspace);
  const stored = await requireSkill(workspace, name);
  if (workspace.user === undefined || isVisible((await parseSkill(stored.content)).user, workspace.user))
    return stored;
  throw new GateError(
    `The skill "${name}" belongs to another user.`,
    "Leave out `user` to act as the person who signs.",
  );
}

async function assertCanEnable(workspace: Workspace, { name, path, triggers }: Skill): Promise<void> {
  if (workspace.settings.revokedSkills.includes(name)) {
    throw new GateError(`The policy revokes "${name}".`, "Take it out of evolution.revokedSkills first.");
  }
  if (triggers.length === 0) {
    const remedy = `In ${path}, add under "metadata:" a line such as: triggers: "price, how much".`;
    throw new GateError("The skill has no triggers, so no request would ever match it.", remedy);
  }
  if ((await readSigners(workspace)).length === 0) {
    const remedy = "Run `fitness-gate init`, and commit its files to that branch.";
    throw new GateError(`The branch ${workspace.branch} lists no signer in ${SIGNERS_PATH}.`, remedy);
  }
}

async function describe(workspace: Workspace, stored: StoredSkill, withReviewer: boolean): Promise<Skill> {
  const { name, path, content } = stored;
  const { policy, repository } = workspace;
  const text = content.toString();
  const { checkSkill } = await import("#patch-checks");
  const result = await checkSkill(text, {
    path: `${name}/SKILL.md`,
    tools: policy.skills.tools,
    reviewer: withReviewer ? policy.reviewer : undefined,
    cwd: repository.root,
    signal: repository.signal,
  });
  const { description, triggers, user } = await parseSkill(content);
  const usage = usageOf(workspace, name, { triggers, user });
  return {
    name,
    path,
    ...(await skillStatus(workspace, stored)),
    description,
    triggers,
    user,
    usage,
    ...result,
    text,
  };
}
