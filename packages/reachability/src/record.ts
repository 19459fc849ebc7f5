import { environmentSecrets, explainIssue, findKnownSecrets, GateError, type Repository } from "#core";
import type { Checkout, RunResult } from "#runner";
import { timeoutHint } from "./judge/scenarios.js";
import { Measurer, type MeasureOptions, type Setup } from "./measurer.js";
import { withoutValues } from "./model/credentials.js";
import { GAP, longestSteadyStretch, steadyPieces } from "./recording/steady-text.js";
import { isStopped } from "./scenario/expectations.js";
import { loadSharedSetups } from "./scenario/load.js";
import { measureScenario } from "./probes/measure.js";
import { outputOf, type Attempt, type RunContext } from "./scenario/run.js";
import { expectsOutput, scenarioSchema, type Scenario, type ScenarioFile } from "./scenario/schema.js";
import { withSharedSetups } from "./scenario/shared-setups.js";

export interface RecordOptions extends MeasureOptions {
  setup: Setup;
}

type RecordDraft = <Draft extends ScenarioFile>(draft: Draft) => Promise<Draft>;
type Ended = Attempt & { ending: RunResult };

/**
 * Runs a draft once on a tree, and returns it with what happened as its expectation. Where the draft
 * expects some output itself, that must hold.
 */
export async function recordScenario<Draft extends ScenarioFile>(
  repository: Repository,
  tree: string,
  draft: Draft,
  options: RecordOptions,
): Promise<Draft> {
  validated({ ...draft, expect: draft.expect ?? { stdout: "to be recorded" } });
  return withRecorder(repository, tree, options, (record) => record(withoutRealSecrets(draft)));
}

/** A password that a person writes into a draft is usually made up for it. Their own keys are not. */
function withoutRealSecrets<Draft extends ScenarioFile>(draft: Draft): Draft {
  const known = findKnownSecrets(JSON.stringify(draft)).map(({ value }) => value);
  return withoutValues(draft, [...environmentSecrets(), ...known]);
}

/** Builds a tree once, and passes `use` a function that records drafts in it. */
export function withRecorder<T>(
  repository: Repository,
  tree: string,
  options: RecordOptions,
  use: (record: RecordDraft, checkout: Checkout) => Promise<T>,
): Promise<T> {
  return withRunContext(repository, tree, options, (context) => {
    options.onProgress?.("running the command");
    return use((draft) => record(draft, context), context.checkout);
  });
}

/** Builds a tree, and passes `use` all that running a scenario in it takes. */
export async function withRunContext<T>(
  repository: Repository,
  tree: string,
  options: RecordOptions,
  use: (context: RunContext) => Promise<T>,
): Promise<T> {
  const { setup } = options;
  const measurer = await Measurer.open(repository, options);
  const sources = await measurer.sourcesOf(tree);
  const production = await measurer.productionOf(tree, setup);
  return measurer.withCheckout(tree, setup, (checkout) =>
    use({ checkout, sources, settings: setup.scenarios, production }),
  );
}

export async function resolveDraft(draft: ScenarioFile, { sources }: RunContext): Promise<Scenario> {
  return withSharedSetups(draft, await loadSharedSetups(sources.snapshot, draft), "The scenario");
}

/** Runs a scenario once. Throws unless it passes and proves something. */
export async function passingAttempt(
  scenario: Scenario,
  context: RunContext,
  { remedy, anyStatus }: { remedy: string; anyStatus: boolean },
): Promise<Ended> {
  const attempt = await measureScenario(scenario, context, { anyStatus });
  const { ending, problem, coverage } = attempt;
  const [ignored] = coverage?.ran.size === 0 ? coverage.ignored : [];
  if (ending && problem === undefined && ignored === undefined) return { ...attempt, ending };
  const cause = `The scenario ${problem ?? `proves nothing: it started ${ignored}`}.\n${outputOf(attempt)}`;
  throw new GateError(cause.trimEnd(), `${remedy}${timeoutHint(ending?.cause === "time")}`);
}

export function validated<Draft extends ScenarioFile>(scenario: Draft): Draft {
  const result = scenarioSchema.safeParse(scenario, { reportInput: true });
  // The parsed copy has its keys in the schema's order.
  if (result.success) return { ...result.data, ...scenario };
  const { cause, remedy } = explainIssue(scenarioSchema, result.error.issues);
  throw new GateError(`In the scenario, ${cause}`, remedy);
}

async function record<Draft extends ScenarioFile>(draft: Draft, context: RunContext): Promise<Draft> {
  const scenario = await resolveDraft(draft, context);
  const remedy = "Nothing was saved. Fix the arguments or the program, then try again.";
  const attempt = await passingAttempt(scenario, context, { remedy, anyStatus: true });
  const expect = {
    // The status of a program that was stopped says how it was stopped, and nothing about the program.
    ...(!isStopped(scenario) && { exitCode: attempt.ending.status }),
    ...(expectsOutput(draft) ? draft.expect : expectedOutput(attempt, context.checkout.directory)),
  };
  return validated({ ...draft, ...(Object.keys(expect).length > 0 && { expect }) });
}

function expectedOutput({ ending, screen }: Ended, directory: string): Scenario["expect"] {
  const withGaps = (text: string): string => text.replaceAll(directory, GAP);
  const shown = steadyPieces({ before: "", after: withGaps(screen ?? "") });
  if (shown.length > 0) return { screen: shown };
  for (const stream of screen === undefined ? (["stdout", "stderr"] as const) : []) {
    const text = longestSteadyStretch(withGaps(ending[stream]));
    if (text !== undefined) return { [stream]: text };
  }
  throw new GateError(
    "The command printed nothing that a scenario could expect.",
    "Give it arguments that make it print, or write a scenario with `expect.files` yourself.",
  );
}
