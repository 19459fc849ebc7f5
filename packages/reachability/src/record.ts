import { explainIssue, GateError, type Repository } from "#core";
import type { Checkout, RunResult } from "#runner";
import { timeoutHint } from "./judge/scenarios.js";
import { attemptScenario, outputOf, type RunContext } from "./scenario/run.js";
import { scenarioSchema, type Scenario } from "./scenario/schema.js";
import { loadSharedSetups } from "./scenario/load.js";
import { withSharedSetups } from "./scenario/shared-setups.js";
import { Measurer, type MeasureOptions, type Setup } from "./measurer.js";

export interface RecordOptions extends MeasureOptions {
  setup: Setup;
}

/**
 * Runs a draft once on a tree, and returns it with what happened as its expectation. Where the draft
 * expects some output itself, that must hold.
 */
export async function recordScenario(
  repository: Repository,
  tree: string,
  draft: Scenario,
  options: RecordOptions,
): Promise<Scenario> {
  validated({ ...draft, expect: draft.expect ?? { stdout: "to be recorded" } });
  return withRecorder(repository, tree, options, (record) => record(draft));
}

/** Builds a tree once, and passes `use` a function that records drafts in it. */
export async function withRecorder<T>(
  repository: Repository,
  tree: string,
  options: RecordOptions,
  use: (record: (draft: Scenario) => Promise<Scenario>, checkout: Checkout) => Promise<T>,
): Promise<T> {
  const { setup } = options;
  const measurer = await Measurer.open(repository, options);
  const sources = await measurer.sourcesOf(tree);
  const production = await measurer.productionOf(tree, setup);
  return measurer.withCheckout(tree, setup, (checkout) => {
    measurer.progress("running the command");
    const context = { checkout, sources, settings: setup.scenarios, production };
    return use((draft) => record(draft, context), checkout);
  });
}

async function record(draft: Scenario, context: RunContext): Promise<Scenario> {
  const setups = await loadSharedSetups(context.sources.snapshot, draft);
  const attempt = await attemptScenario(withSharedSetups(draft, setups, "The scenario"), context, {
    anyStatus: true,
  });
  const { ending, problem, coverage } = attempt;
  const [ignored] = coverage?.ran.size === 0 ? coverage.ignored : [];
  if (!ending || problem !== undefined || ignored !== undefined) {
    const cause = `The scenario ${problem ?? `proves nothing: it started ${ignored}`}.\n${outputOf(attempt)}`;
    throw new GateError(
      cause.trimEnd(),
      `Nothing was saved. Fix the arguments or the program, then try again.${timeoutHint(ending?.cause === "time")}`,
    );
  }
  const output = draft.expect ?? expectedOutput(ending, context.checkout.directory);
  return validated({ ...draft, expect: { exitCode: ending.status, ...output } });
}

function validated(scenario: Scenario): Scenario {
  const result = scenarioSchema.safeParse(scenario, { reportInput: true });
  if (result.success) return { ...result.data, command: scenario.command };
  const { cause, remedy } = explainIssue(scenarioSchema, result.error.issues);
  throw new GateError(`In the scenario, ${cause}`, remedy);
}

function expectedOutput(ending: RunResult, directory: string): Scenario["expect"] {
  for (const stream of ["stdout", "stderr"] as const) {
    const text = stablePart(ending[stream].replaceAll(directory, "\0"));
    if (text !== undefined) return { [stream]: text };
  }
  throw new GateError(
    "The command printed nothing that a scenario could expect.",
    "Give it arguments that make it print, or write a scenario with `expect.files` yourself.",
  );
}

/** The temporary directory, dates, times, durations, ids, addresses and terminal codes differ between runs. */
const VOLATILE = new RegExp(
  [
    String.raw`\S*[\0\x1b]\S*`,
    String.raw`\d{4}-\d\d-\d\d\S*|\d\d?[:/]\d\d?[:/]\d\d\S*`,
    String.raw`\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d{4}\b`,
    String.raw`[\d.]+ ?(ms|µs|s|sec|seconds)\b`,
    String.raw`\b(?=[\da-f-]*\d)[\da-f-]{8,}\b|[\d.]*\d{5,}`,
  ].join("|"),
  "gi",
);
const MAX_EXPECTED_LENGTH = 200;

/** The longest stretch of output that should come out the same next time. */
function stablePart(output: string): string | undefined {
  const parts = output.slice(0, 4000).replace(VOLATILE, "\0").split("\0");
  const [longest = ""] = parts.map((part) => part.trim()).sort((a, b) => b.length - a.length);
  const text =
    longest.length <= MAX_EXPECTED_LENGTH
      ? longest
      : longest.slice(0, MAX_EXPECTED_LENGTH).replace(/\n.*$|[\ud800-\udbff]$/, "");
  return text.trim() || undefined;
}
