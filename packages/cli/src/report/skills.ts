import { printable, revealInvisible } from "#core";
import type { Skill } from "#evolution";
import { paint } from "../style.js";
import { columns } from "./columns.js";

export const USAGE_HEAD = ["Uses", "Success before", "Success after"];

export function renderSkillList(skills: readonly Skill[], patternSize: number): string {
  if (skills.length === 0) {
    return `No skill yet. It takes ${patternSize} similar tasks that used tools, and mostly succeeded.`;
  }
  const rows = skills.map((it) => [
    it.name,
    describeState(it),
    it.verdict,
    String(it.score),
    it.user ?? "all",
    ...(it.usage ? usageCells(it.usage) : USAGE_HEAD.map(() => "-")),
    it.triggers.join(", "),
  ]);
  return columns([["Name", "State", "Verdict", "Score", "User", ...USAGE_HEAD, "Triggers"], ...rows]).join(
    "\n",
  );
}

export function usageCells({ uses, before, after }: NonNullable<Skill["usage"]>): string[] {
  const rates = [before, after].map(({ tasks, successes }) =>
    tasks === 0 ? "no data" : `${successes} of ${tasks}`,
  );
  return [String(uses), ...rates];
}

/** A model reads the invisible characters too, so the person who signs must see them. */
export function renderSkill(skill: Skill): string {
  const lines = skill.text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `  | ${revealInvisible(line)}`.trimEnd());
  return [paint("cyan", printable(skill.path)), ...lines, "", renderSkillVerdict(skill)].join("\n");
}

export function renderSkillVerdict(skill: Skill): string {
  const { name, verdict, score, findings, usage } = skill;
  return [
    `${paint("bold", name)}: ${verdict}, score ${score}; ${describeState(skill)}`,
    ...(usage
      ? [
          `  ${usageCells(usage)
            .map((cell, at) => `${USAGE_HEAD[at]}: ${cell}.`)
            .join(" ")}`,
        ]
      : []),
    ...findings.flatMap(({ rule, severity, line, message, fix }) => [
      `  ${rule} (${severity})${line ? `, line ${line}` : ""}: ${printable(message)}`,
      `    Fix: ${printable(fix)}`,
    ]),
  ].join("\n");
}

export function describeState({ state, note }: Skill): string {
  return note ? `${state} (${printable(note)})` : state;
}
