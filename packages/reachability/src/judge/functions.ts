import { GateError, listSome, parseLocation, SCENARIOS_DIRECTORY, type Finding } from "#core";
import { hasRun, isNamed, type MeasuredFunction } from "../measured-functions.js";
import { createFinding } from "../rules.js";
import type { UnrunFunction } from "./compare.js";

export const ADD_SCENARIO = `Show that it runs with a new file in ${SCENARIOS_DIRECTORY}/. Write it, or have \`fitness-gate scenario add NAME -- ARGS\` save a run (\`scenario record\` for a terminal or a model).`;
export const TOOL = { tool: "v8-coverage" } as const;

/** For `callback-not-run` and `changed-not-run`. */
export function noteFinding({ rule, after, before }: UnrunFunction): Finding {
  const { file, line, symbol } = after;
  if (rule === "changed-not-run") {
    const message = `${subjectOf(after)} was changed, and no scenario ran it before or runs it now.`;
    return createFinding(rule, { file, line, symbol, message, fix: ADD_SCENARIO, evidence: TOOL });
  }
  return createFinding("callback-not-run", {
    file,
    line,
    message: `A callback${symbol && ` of \`${symbol}\``} ${before && hasRun(before) ? "no longer runs" : "did not run"}.`,
    fix: "Add a scenario that reaches it, if it matters.",
    evidence: TOOL,
  });
}

/** A function, as the subject of a sentence. */
export function subjectOf({ naming, symbol }: MeasuredFunction): string {
  return naming === "registered" ? `The handler of "${symbol}"` : `\`${symbol}\``;
}

export function scenarioNames(names: readonly string[]): string {
  return `scenario${names.length > 1 ? "s" : ""} ${listSome(names.map((it) => `"${it}"`))}`;
}

export function deletionFindings(deleted: readonly MeasuredFunction[]): Finding[] {
  return deleted.map(({ file, symbol, ranBy }) =>
    createFinding("ran-code-deleted", {
      file,
      symbol,
      message: `\`${symbol}\` ran at base, in ${scenarioNames(ranBy)}, and was deleted.`,
      fix: "Nothing, if that behaviour is meant to go.",
      evidence: { ...TOOL, ranAtBase: ranBy },
    }),
  );
}

export interface Target {
  file: string;
  symbol: string;
}

export function parseTarget(text: string): Target {
  const { file, symbol } = parseLocation(text);
  if (file && symbol) return { file, symbol };
  throw new GateError(`"${text}" in \`mustRun\` names no function.`, "Write it as FILE#SYMBOL.");
}

/** A target that names a class or an object is met when any of its functions runs. */
export function mustRunFindings(
  targets: readonly Target[],
  functions: readonly MeasuredFunction[],
): Finding[] {
  return targets.flatMap(({ file, symbol }) => {
    const inFile = functions.filter((fn) => fn.file === file);
    const exact = inFile.filter((fn) => fn.symbol === symbol);
    const members = inFile.filter((fn) => fn.symbol.startsWith(`${symbol}.`));
    // A listener counts as unnamed, and still has its symbol.
    const matches = [exact.filter(isNamed), exact, members].find((it) => it.length > 0) ?? [];
    if (matches.some(hasRun)) return [];
    const [found] = matches;
    return createFinding("must-run", {
      file,
      line: found?.line,
      symbol,
      message: `The policy says that \`${symbol}\` must run, and ${found ? "no passing scenario runs it" : `${file} has no such function`}.`,
      fix: found
        ? "Restore the call that reached it, or add a scenario that does."
        : "Restore the function, or have a person sign a change to `mustRun`.",
      evidence: { ...TOOL, exists: found !== undefined },
    });
  });
}
