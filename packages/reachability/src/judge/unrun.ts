// The findings for functions that had to run and did not, and the notes for those that were excused.
import { groupBy, listSome, plural, type Finding } from "#core";
import type { Caller, FunctionLocation, RouteStep, UnmeasuredReason } from "../evidence.js";
import type { MeasuredFunction } from "../measured-functions.js";
import { createFinding } from "../rules.js";
import { scenarioPath } from "../scenario/load.js";
import type { UnrunFunction } from "./compare.js";
import type { Excuse } from "./demand.js";
import { ADD_SCENARIO, scenarioNames, subjectOf, TOOL } from "./functions.js";
import { isTopLevel } from "./modules.js";
import type { Route } from "./route.js";

export interface Explanation {
  route: Route | undefined;
  /** The passing scenario that comes closest. */
  scenario: string | undefined;
  /** The new functions that only this one leads to. */
  helpers: readonly MeasuredFunction[];
  /** The processes that did not count, in case one of them was meant to run it. */
  ignored: readonly string[];
}

/** A message gives this many of a call's conditions, the innermost ones. The evidence has all. */
const CONDITIONS_SHOWN = 3;

/** For `never-ran` and `no-longer-runs`. */
export function unrunFinding({ rule, after, before }: UnrunFunction, explanation: Explanation): Finding {
  const { route, scenario, helpers, ignored } = explanation;
  const { file, line, symbol } = after;
  const caller = route && scenario !== undefined ? callerOf(route, scenario) : undefined;
  const steps = route && stepsOf(route);
  const isNew = rule === "never-ran";
  const sentences = [
    isNew
      ? addedSentence(after)
      : `${subjectOf(after)} ran at base, in ${scenarioNames(before!.ranBy)}, and no scenario runs it now.`,
    after.ranByFailed.length > 0 && `It ran only in ${scenarioNames(after.ranByFailed)}, which failed.`,
    caller && `The nearest code that did run is ${nameOf(caller)}, in ${scenarioNames([caller.scenario])}.`,
    steps && `Route: ${[...steps.map(describeStep), `\`${symbol}\``].join(" → ")}.`,
    route && isUncalledMethod(route, after) && "Its class is in use, and no code calls it by name.",
    helpers.length > 0 &&
      `Only it leads to ${plural(helpers.length, "more new function")}: ${namesOf(helpers)}.`,
    ignored.length > 0 && `Not counted: ${listSome(ignored, 2)}.`,
  ];
  const startFrom =
    scenario === undefined
      ? ""
      : ` Start from ${scenarioNames([scenario])}, which comes closest: copy ${scenarioPath(scenario)} to a new name, and change its input, its \`model\` if it has one, and what it expects.`;
  return createFinding(isNew ? "never-ran" : "no-longer-runs", {
    file,
    line,
    symbol,
    message: sentences.filter(Boolean).join(" "),
    fix: isNew
      ? `Make real use reach it, or delete it. ${ADD_SCENARIO}${startFrom}`
      : "Restore the path that reached it, or delete it. If real use still reaches it, add a scenario that does too.",
    evidence: {
      ...TOOL,
      ...(caller && { nearestCaller: caller }),
      ...(steps && { route: steps }),
      ...(scenario !== undefined && { closestScenario: scenario }),
      ...(helpers.length > 0 && { helpers: helpers.map(locationOf) }),
      ...(before && { ranAtBase: before.ranBy }),
      ...(ignored.length > 0 && { notCounted: ignored }),
    },
  });
}

function addedSentence(fn: MeasuredFunction): string {
  if (isTopLevel(fn)) return "This module was added, and no scenario loads it.";
  return `${subjectOf(fn)} was added, and no scenario runs it.`;
}

/** Such a route ends at the method's own place in its class, and not at a call. */
function isUncalledMethod(route: Route, fn: MeasuredFunction): boolean {
  const { from, site } = route.at(-1)!;
  const isClassInUse = from.kind === "holder" && from.declared.kind === "class" && from.age === "ran";
  return isClassInUse && site.file === fn.file && site.offset === fn.start;
}

function callerOf([{ from }]: Route, scenario: string): Caller {
  const { file, line, symbol } = from;
  return { file, line, ...(symbol && { symbol }), scenario };
}

function stepsOf(route: Route): RouteStep[] {
  // An object without a name would only repeat the place of the step before it.
  const named = route.filter(({ from }) => from.kind !== "holder" || from.symbol !== "");
  return named.map(({ from: { symbol }, site: { file, line, conditions } }) => ({
    file,
    line,
    ...(symbol && { symbol }),
    conditions,
  }));
}

function describeStep(step: RouteStep): string {
  const { conditions } = step;
  const shown = conditions.slice(-CONDITIONS_SHOWN).map((it) => `\`${it}\``);
  const hidden = conditions.length - shown.length;
  const rest = hidden > 0 ? [plural(hidden, "outer condition")] : [];
  const place = step.symbol === undefined ? `${step.file}:${step.line}` : nameOf(step);
  return shown.length > 0 ? `${place}, when ${[...shown, ...rest].join(" and ")}` : place;
}

function nameOf({ file, line, symbol }: Omit<Caller, "scenario">): string {
  return symbol === undefined ? `the top level of ${file}` : `\`${symbol}\` (${file}:${line})`;
}

const namesOf = (functions: readonly MeasuredFunction[]): string =>
  listSome(functions.map(({ symbol }) => `\`${symbol}\``));

const locationOf = ({ file, line, symbol }: MeasuredFunction): FunctionLocation => ({ file, line, symbol });

export interface Excused {
  fn: MeasuredFunction;
  excuse: Excuse;
}

const WHY_EXCUSED: Record<UnmeasuredReason, (area: string) => string> = {
  "old-code": (area) => `on code in ${area} that no scenario ran at base either`,
  platform: (area) => `behind a test for another platform, in ${area}`,
  failure: (area) => `in a \`catch\` or a rejection handler, in ${area}`,
  policy: (area) => `in ${area}, which the policy lists under \`scenarios.unmeasured\``,
};

/** One note for each area and reason, at the first of its functions. */
export function unmeasuredFindings(excused: readonly Excused[]): Finding[] {
  const areas = groupBy(excused, ({ excuse }) => `${excuse.reason} ${excuse.area}`);
  return [...areas.values()].map((members) => {
    const { fn, excuse } = members[0]!;
    const { reason, area } = excuse;
    const functions = members.map((it) => it.fn);
    const verb = functions.length === 1 ? "It is" : "They are";
    return createFinding("unmeasured", {
      file: fn.file,
      line: fn.line,
      symbol: fn.symbol,
      message: `The patch adds ${namesOf(functions)}, which no scenario runs. ${verb} wired ${WHY_EXCUSED[reason](area)}.`,
      fix: "Nothing. A scenario that reaches this area would have the gate check it from then on.",
      evidence: { ...TOOL, reason, area, functions: functions.map(locationOf) },
    });
  });
}
