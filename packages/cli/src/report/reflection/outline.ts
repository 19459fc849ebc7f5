import { plural } from "#core";
import type { AbilityReport, Reflection, StudyReport } from "#evolution";
import { USAGE_HEAD, usageCells } from "../skills.js";
import { scoreTables } from "./scores.js";
import { sourceBlocks } from "./sources.js";

const MAX_FUNCTIONS = 15;

/** Plain text throughout. Each renderer escapes it for its own medium. */
export type Block = string | { items: string[] } | { head: string[]; rows: string[][] };

export interface Section {
  title: string;
  chart?: "abilities" | "verdicts" | "scores";
  blocks: Block[];
}

export interface Outline {
  title: string;
  summary: string;
  sections: Section[];
}

/** What every format says, in one place. A section with nothing to say is left out, or says "no data". */
export function outlineOf(reflection: Reflection): Outline {
  const { depth, since, until, read, advice, notices, summary, study } = reflection;
  const counts = [
    plural(read.tasks, "task"),
    plural(read.calls, "tool call"),
    plural(read.verdicts, "verdict"),
    ...(read.notes > 0 ? [plural(read.notes, "note")] : []),
  ];
  const sections: Section[] = [
    abilitySection(reflection),
    { title: "A model's summary", blocks: summary ? [summary] : [] },
    { title: "Advice", blocks: [...(advice.length > 0 ? [{ items: advice }] : []), ...notices] },
    { title: "Verdicts over time", chart: "verdicts", blocks: verdicts(reflection) },
    { title: "Fitness over landings", chart: "scores", blocks: scoreTables(reflection) },
    { title: "What each layer caught", blocks: layers(reflection) },
    { title: "Sources of replies", blocks: sourceBlocks(reflection) },
    { title: "Lessons", blocks: lessons(reflection) },
    { title: "Patterns", blocks: patterns(reflection) },
    { title: "Enabled skills", blocks: skills(reflection) },
    { title: "Blind spots", blocks: blindSpots(reflection) },
    { title: "Study", blocks: studyPlan(study) },
  ];
  return {
    title: `${depth === "deep" ? "Deep" : "Quick"} reflection`,
    summary: `${counts.join(", ")}, from ${since.slice(0, 10)} to ${minuteOf(until)} UTC.`,
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}

export function outlineOfAbilities(report: AbilityReport): Outline {
  const summary = `From ${report.since.slice(0, 10)} to ${minuteOf(report.until)} UTC.`;
  return { title: "The agent", summary, sections: [abilitySection(report)] };
}

export function outlineOfStudy({ study, notes }: StudyReport): Outline {
  const written = notes.map(({ topic, role, source, at, paragraphs }) => ({
    title: topic,
    blocks: [`Written by a model at ${minuteOf(at)} UTC. Topic from: ${role ?? source}.`, ...paragraphs],
  }));
  const sections = [{ title: "Next", blocks: studyPlan(study) }, ...written];
  return { title: "Study", summary: `${plural(notes.length, "note")}.`, sections };
}

export function periodLabel(from: string, hours: number): string {
  return hours < 24 ? minuteOf(from) : from.slice(0, 10);
}

function minuteOf(time: string): string {
  return time.slice(0, 16).replace("T", " ");
}

function table(head: string[], rows: (string | number)[][]): Block[] {
  return rows.length > 0 ? [{ head, rows: rows.map((row) => row.map(String)) }] : [];
}

function abilitySection({ abilities }: AbilityReport): Section {
  const scores = abilities.map(({ name, score, part, whole, measure }) =>
    score === null ? [name, "no data", ""] : [name, `${score}%`, `${part} of ${whole} ${measure}`],
  );
  return { title: "Abilities", chart: "abilities", blocks: table(["Ability", "Score", "Evidence"], scores) };
}

function studyPlan(study: StudyReport["study"]): Block[] {
  if (!study.on) return [`Study is off. ${study.reason}`];
  const { next, due, rejected } = study;
  return [
    `Next topic: ${next.topic} (${next.source}), due at ${minuteOf(due)} UTC.`,
    ...(rejected ? [`The last attempt did not count. ${rejected}`] : []),
  ];
}

function skills(reflection: Reflection): Block[] {
  return table(
    ["Skill", ...USAGE_HEAD],
    reflection.skills.map((it) => [it.name, ...usageCells(it)]),
  );
}

function verdicts({ timeline: { hours, periods } }: Reflection): Block[] {
  const rows = periods
    .filter(({ approve, review, reject, error }) => approve + review + reject + error > 0)
    .map(({ from, approve, review, reject, error }) => [
      periodLabel(from, hours),
      approve,
      review,
      reject,
      error,
    ]);
  if (rows.length === 0) return ["No data: the gate judged nothing."];
  return table(["From (UTC)", "Approve", "Review", "Reject", "Cannot judge"], rows);
}

function layers(reflection: Reflection): Block[] {
  const rows = reflection.layers.map(({ check, caught, only, othersSkipped }) => [
    check,
    caught,
    only,
    othersSkipped,
  ]);
  return table(["Layer", "Patches caught", "The only one", "Alone, with others skipped"], rows);
}

function lessons(reflection: Reflection): Block[] {
  const rate = ({ count, chances }: { count: number; chances: number }): string => `${count} of ${chances}`;
  const rows = reflection.lessons.map(({ before, after, outcome, text }) => [
    outcome,
    rate(before),
    rate(after),
    text,
  ]);
  return table(["Since then", "Before", "After", "Lesson"], rows);
}

function patterns({ routines, setbacks }: Reflection): Block[] {
  const tasks = routines.map(({ count, intent, domain, chain, skill, example }) => {
    return [
      count,
      `${intent}/${domain}`,
      chain.join(" > "),
      skill ? `${skill.name} (${skill.state})` : "",
      example,
    ];
  });
  const failures = setbacks.map(({ count, kind, cause }) => [
    count,
    kind === "error" ? "tool error" : kind,
    cause,
  ]);
  return [
    ...table(["Tasks", "Topic", "Tools", "Skill", "Latest request"], tasks),
    ...table(["Times", "Kind", "Cause"], failures),
  ];
}

function blindSpots({ unseenDomains, coverage }: Reflection): Block[] {
  const domains = `Domains never seen: ${unseenDomains ? unseenDomains.join(", ") || "none" : "no data"}.`;
  if (!coverage.measured) return [domains, `Code that no scenario runs: no data. ${coverage.reason}`];
  const { commit, functions, neverRan, examples } = coverage;
  const items = examples.slice(0, MAX_FUNCTIONS).map(({ file, line, symbol }) => `${file}:${line} ${symbol}`);
  return [
    domains,
    `Code that no scenario runs: ${neverRan} of ${plural(functions, "function")}, at ${commit.slice(0, 9)}.`,
    ...(items.length > 0 ? [{ items }] : []),
    ...(neverRan > items.length
      ? [`${neverRan - items.length} more; \`fitness-gate reach\` lists them all.`]
      : []),
  ];
}
