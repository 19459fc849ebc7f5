// What `self_modify` offers an agent that must show that its new code runs.
import {
  blocks,
  decodeText,
  formatLocation,
  GateError,
  listSome,
  printable,
  printableLines,
  readTreeFile,
  resolvePatch,
  SCENARIOS_DIRECTORY,
  type Repository,
} from "#core";
import { tryScenarios, type Proposal, type Report, type Trial } from "#fitness-gate";
import { landedTip } from "../policy.js";
import { clip } from "./paging.js";

const MAX_EXAMPLE_LENGTH = 2000;
const MAX_FUNCTIONS_LISTED = 30;

/** Runs the scenarios that a proposed commit adds. One that fails makes the call fail. */
export async function tryProposal(repository: Repository, { head }: Proposal): Promise<string> {
  const trial = await tryScenarios(
    await resolvePatch(repository, { base: await landedTip(repository), head }),
  );
  const text = describeTrial(trial);
  if (trial.scenarios.some(({ status }) => status !== "passed"))
    throw new GateError(text, "Fix the scenario or the code, and send all of the change again.");
  return `${text}\nNothing has landed. The action "check" gives the verdict, with all scenarios.`;
}

function describeTrial({ confinement, scenarios, added }: Trial): string {
  const results = scenarios.flatMap(({ name, problem = "passed", output, ignored }) => [
    printable(`Scenario "${name}" ${problem}.`),
    ...(output ? quote(output) : []),
    ...ignored.map((it) => printable(`Not counted: ${it}.`)),
  ]);
  const functions = [true, false].flatMap((ran) => {
    const names = added.filter(({ ranBy }) => ranBy.length > 0 === ran).map(formatLocation);
    const label = `New functions that ${ran ? "ran" : "did not run"} in a passing scenario`;
    return names.length > 0 ? printable(`${label}: ${listSome(names, MAX_FUNCTIONS_LISTED)}.`) : [];
  });
  return [`Tried ${confinement}.`, ...results, ...functions].join("\n");
}

/** For a report that asks for a scenario: how to add one with these tools alone, and one to start from. */
export async function scenarioAdvice(repository: Repository, { findings, tree }: Report): Promise<string[]> {
  const unrun = findings.filter((it) => it.rule === "never-ran" && blocks(it));
  if (unrun.length === 0) return [];
  const advice = [
    `To add a scenario, put a new file ${SCENARIOS_DIRECTORY}/NAME.json in the same change. ` +
      'The action "try" runs it, and shows its output and which new functions ran.',
    'Its fields: "command", "args", "stdin", "files", and "expect": {"stdout": TEXT}. ' +
      'To have the model call a tool: "model": [{"call": TOOL, "input": {...}}, {"say": TEXT}].',
    'At a terminal: "terminal": true, "steps": [{"keys": "hi<Enter>", "expect": {"screen": TEXT}}]. ' +
      'To stand in for an outside program: "programs": {NAME: {"stdout": TEXT}}.',
  ];
  const closest = unrun.map((it) => it.evidence.closestScenario).find((it) => typeof it === "string");
  const path = `${SCENARIOS_DIRECTORY}/${closest}.json`;
  const example = closest && (await readTreeFile(repository, tree!, path));
  if (!example) return advice;
  return [
    ...advice,
    printable(`Start from a copy of ${path}:`),
    ...quote(clip(decodeText(example).trim(), MAX_EXAMPLE_LENGTH)),
  ];
}

/** Quoted text never starts a line, so it cannot pose as the gate's own words. */
function quote(text: string): string[] {
  return printableLines(text).map((line) => `  | ${line}`);
}
