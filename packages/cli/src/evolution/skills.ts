import { GateError, printable, printableLines } from "#core";
import {
  deleteSkill,
  disableSkill,
  enableSkill,
  inspectSkill,
  listSkills,
  openWorkspace,
  type Skill,
} from "#evolution";
import { EXIT, type Call, type Outcome } from "../command.js";
import { confirmSigning } from "../confirm.js";
import { userPath } from "../kernel/arguments.js";
import { paint } from "../style.js";
import { columns } from "./columns.js";

interface Named {
  name: string;
}

export async function list({ cwd, signal }: Call<unknown>): Promise<Outcome> {
  const workspace = await openWorkspace({ cwd, signal });
  const skills = await listSkills(workspace);
  const rows = skills.map((it) => [
    it.name,
    stateOf(it),
    it.verdict,
    String(it.score),
    it.triggers.join(", "),
  ]);
  const none = `No skill yet. It takes ${workspace.settings.patternSize} like tasks that used tools, and mostly succeeded.`;
  return {
    status: 0,
    json: { version: 1, skills },
    text: () =>
      rows.length > 0
        ? columns([["Name", "State", "Verdict", "Score", "Triggers"], ...rows]).join("\n")
        : none,
  };
}

export async function show({ args, cwd, signal }: Call<Named>): Promise<Outcome> {
  const skill = await inspectSkill(await openWorkspace({ cwd, signal }), args.name, false);
  return { status: 0, json: { version: 1, ...skill }, text: () => inFull(skill) };
}

export async function test({ args, cwd, signal }: Call<Named>): Promise<Outcome> {
  const skill = await inspectSkill(await openWorkspace({ cwd, signal }), args.name, true);
  return { status: EXIT[skill.verdict], json: { version: 1, ...skill }, text: () => judgement(skill) };
}

export async function enable(call: Call<Named & { key: string; yes?: boolean }>): Promise<Outcome> {
  const { args, cwd, format, signal } = call;
  const skill = await enableSkill(await openWorkspace({ cwd, signal }), args.name, {
    key: userPath(cwd, args.key),
    async confirm(shown) {
      (format === "json" ? process.stderr : process.stdout).write(`${inFull(shown)}\n\n`);
      if (args.yes || (await confirmSigning(signal))) return;
      throw new GateError(
        "Nothing was signed.",
        "Edit the skill, or delete it with `fitness-gate skill delete`.",
      );
    },
  });
  const json = { version: 1, ...skill };
  if (skill.verdict !== "reject")
    return { status: 0, json, text: () => `${skill.name} is ${stateOf(skill)}.` };
  const refusal = `A rejected skill cannot be enabled. Edit ${printable(skill.path)}, or delete the skill.`;
  return { status: EXIT.reject, json, text: () => `${judgement(skill)}\n\n${refusal}` };
}

export async function disable({ args: { name }, cwd, signal }: Call<Named>): Promise<Outcome> {
  await disableSkill(await openWorkspace({ cwd, signal }), name);
  return { status: 0, json: { version: 1, name, state: "disabled" }, text: () => `${name} is disabled.` };
}

export async function remove({ args: { name }, cwd, signal }: Call<Named>): Promise<Outcome> {
  await deleteSkill(await openWorkspace({ cwd, signal }), name);
  return { status: 0, json: { version: 1, name, state: "deleted" }, text: () => `${name} is deleted.` };
}

function stateOf({ state, note }: Skill): string {
  return note ? `${state} (${printable(note)})` : state;
}

/** A model reads the invisible characters too, so the person who signs must see them. */
function inFull(skill: Skill): string {
  const reveal = (character: string): string => `\\u{${character.codePointAt(0)!.toString(16)}}`;
  const lines = printableLines(skill.text.trimEnd()).map((line) =>
    `  | ${line.replace(/\p{Default_Ignorable_Code_Point}/gu, reveal)}`.trimEnd(),
  );
  return [paint("cyan", printable(skill.path)), ...lines, "", judgement(skill)].join("\n");
}

function judgement(skill: Skill): string {
  const { name, verdict, score, findings } = skill;
  return [
    `${paint("bold", name)}: ${verdict}, score ${score}; ${stateOf(skill)}`,
    ...findings.flatMap(({ rule, severity, line, message, fix }) => [
      `  ${rule} (${severity})${line ? `, line ${line}` : ""}: ${printable(message)}`,
      `    Fix: ${printable(fix)}`,
    ]),
  ].join("\n");
}
