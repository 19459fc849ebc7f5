import { plural, printable } from "#core";
import { findPatterns, openWorkspace, proposeSkills, tasksById } from "#evolution";
import { parseTime } from "#ledger";
import type { Call, Outcome } from "../command.js";
import { paint } from "../style.js";

const MOST_SHOWN = 20;

export async function patterns({ args, cwd, signal }: Call<{ since?: string }>): Promise<Outcome> {
  const since = args.since === undefined ? undefined : parseTime(args.since, Date.now());
  const workspace = await openWorkspace({ cwd, signal });
  const found = findPatterns(workspace, since);
  const skills = proposeSkills(workspace, found.tasks);
  const tasks = found.tasks.map((pattern) => {
    const { latest, ...rest } = pattern;
    const [newest] = tasksById(workspace.ledger, latest.slice(0, 1));
    return { ...rest, example: newest?.request ?? "", skill: skills.get(pattern) };
  });
  const { read, setbacks } = found;
  const count = tasks.length + setbacks.length;
  const headline =
    `${count === 0 ? "No pattern" : plural(count, "pattern")} in ${plural(read.tasks, "task")} and ` +
    `${plural(read.setbacks, "refusal or tool error", "refusals and tool errors")}. ` +
    `It takes ${workspace.settings.patternSize} alike.`;
  const entry = (title: string, details: string[]): string =>
    [paint("bold", `  ${printable(title)}`), ...details.map((line) => `    ${printable(line)}`)].join("\n");
  const text = (): string => {
    const entries = [
      ...setbacks.slice(0, MOST_SHOWN).map(({ kind, cause, count, message }) => {
        return entry(`${plural(count, kind === "error" ? "tool error" : kind)}: ${cause}`, [
          `Latest: ${message}`,
        ]);
      }),
      ...tasks.slice(0, MOST_SHOWN).map(({ intent, domain, chain, count, successes, example, skill }) => {
        return entry(`${plural(count, "task")}: ${intent}/${domain}, ${successes} succeeded`, [
          `Tools: ${chain.join(" > ") || "none"}`,
          `Latest: ${example}`,
          ...(skill ? [`Skill: fitness-gate skill show ${skill}`] : []),
        ]);
      }),
    ];
    const rest =
      count > entries.length ? [`${count - entries.length} more; --format json lists them all.`] : [];
    return [headline, ...entries, ...rest].join("\n\n");
  };
  return { status: 0, json: { version: 1, read, tasks, setbacks }, text };
}
