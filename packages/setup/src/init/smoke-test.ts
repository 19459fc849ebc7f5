// Runs what `init` is about to write, so that the first push is not refused for a fault that was there before.
import { commitWorktree, describeFailure, GateError, type Repository } from "#core";
import type { Policy } from "#fitness-gate";
import { withRecorder, type Scenario } from "#reachability";
import { describeRunFailure, lastLines, type Checkout } from "#runner";
import { runnerSettingsOf } from "#runner/policy";
import { draftScenarios, expectFirstWords, guessScenario } from "./first-scenario.js";

export interface SmokeTestOptions {
  /** False keeps the project's own code from being built or started. */
  run: boolean;
  onProgress?: (message: string) => void;
}

export type SmokeTest =
  | { status: "nothing-to-run" }
  | { status: "skipped"; scenario?: Scenario }
  /** The checkout could not be installed or built. */
  | { status: "failed"; cause: string; scenario?: Scenario }
  | {
      status: "ran";
      scenario?: Scenario;
      /** The command's name, if none of the drafts made it print and exit. */
      silentCommand?: string;
      /** What it did instead. */
      commandFailure?: string;
      testFailure?: TestFailure;
    };

export interface TestFailure {
  command: string;
  /** Completes "the command ...", as in "exited with status 1". */
  problem: string;
  output: string;
}

const COMMAND_SECONDS = 10;
/** People bypass a hook that takes longer. */
const TEST_SECONDS = 120;

/** Starts the policy's first command, and then its `test`, in a throw-away checkout of the working tree. */
export async function smokeTest(
  repository: Repository,
  policy: Policy,
  { run, onProgress }: SmokeTestOptions,
): Promise<SmokeTest> {
  const { commands = {}, test } = policy;
  const drafts = draftScenarios(commands);
  const guess = drafts[0] && guessScenario(drafts[0]);
  if (!guess && test === undefined) return { status: "nothing-to-run" };
  if (!run) return { status: "skipped", scenario: guess };
  const scenarios = { ...policy.scenarios, commands, timeoutSeconds: COMMAND_SECONDS };
  const settings = { onProgress, setup: { runner: runnerSettingsOf(policy), scenarios } };
  try {
    const commit = await commitWorktree(repository);
    return await withRecorder(repository, commit, settings, async (record, checkout): Promise<SmokeTest> => {
      const { scenario, failure } = await firstThatWorks(drafts, record);
      const silentCommand = scenario ? undefined : guess?.command;
      const line = silentCommand && commands[silentCommand];
      // A recorded scenario keeps too little of the output to show why the program failed.
      const commandFailure =
        (typeof line === "string" ? await explainExit(checkout, line) : undefined) ?? failure;
      const started = { status: "ran", scenario, silentCommand, commandFailure } as const;
      if (test === undefined) return started;
      onProgress?.(`trying ${test}, for up to ${TEST_SECONDS} s`);
      return { ...started, testFailure: await tryCommand(checkout, test, TEST_SECONDS) };
    });
  } catch (error) {
    repository.signal?.throwIfAborted();
    return { status: "failed", cause: describeFailure(error).message, scenario: guess };
  }
}

/** The first draft that exits with 0. Without one, why the last could not be recorded, unless it only exited otherwise. */
async function firstThatWorks(
  drafts: readonly Scenario[],
  record: (draft: Scenario) => Promise<Scenario>,
): Promise<{ scenario?: Scenario; failure?: string }> {
  let failure: string | undefined;
  for (const draft of drafts) {
    try {
      const scenario = await record(draft);
      if (scenario.expect?.exitCode === 0) return { scenario: expectFirstWords(scenario) };
      failure = undefined;
    } catch (error) {
      if (!(error instanceof GateError)) throw error;
      failure = error.message;
    }
  }
  return { failure };
}

async function explainExit(checkout: Checkout, line: string): Promise<string | undefined> {
  const failure = await tryCommand(checkout, line, COMMAND_SECONDS);
  return failure && `\`${line}\` ${failure.problem}.\n${failure.output}`.trimEnd();
}

async function tryCommand(
  checkout: Checkout,
  command: string,
  timeoutSeconds: number,
): Promise<TestFailure | undefined> {
  const ending = await checkout.run({ line: command, timeoutSeconds });
  const problem = describeRunFailure(ending);
  if (problem === undefined) return undefined;
  // Stack frames would push the error's message out of the last lines.
  const output = ending.cause === "exit" ? (ending.stdout + ending.stderr).replace(/^ +at .*\n/gm, "") : "";
  return { command, problem, output: lastLines(output, 12) };
}
