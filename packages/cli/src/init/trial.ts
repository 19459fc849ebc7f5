import { commitWorktree, describeFailure, GateError, type Repository } from "#core";
import { runnerSettingsOf, type Policy } from "#fitness-gate";
import { withRecorder, type Scenario } from "#reachability";
import { describeEnding, lastLines } from "#runner";

/** What came of running a proposal, so that the first push is not refused for what was there before. */
export interface Trial {
  /** Absent when the command was started, and no way was found to make it answer and end. */
  scenario?: Scenario | undefined;
  testsFail?: boolean;
  notices: string[];
}

export interface TrialOptions {
  /** False keeps the project's own code from being built or started. */
  run: boolean;
  onProgress: (message: string) => void;
}

const COMMAND_SECONDS = 10;
/** A hook that takes longer gets bypassed. */
const TEST_SECONDS = 120;

/** Starts the policy's first command, and then `test`, in a throw-away checkout. */
export async function tryOut(repository: Repository, policy: Policy, options: TrialOptions): Promise<Trial> {
  const { commands = {}, test } = policy;
  const drafts = draftsFor(commands);
  const guess = drafts[0] && { ...drafts[0], expect: drafts[0].expect ?? { stdout: "--" } };
  if (!guess && test === undefined) return { notices: [] };
  if (!options.run)
    return {
      scenario: guess,
      notices: ["Nothing was built or started, so the commands and any scenario are guesses."],
    };
  const scenarios = { ...policy.scenarios, commands, timeoutSeconds: COMMAND_SECONDS };
  const settings = { ...options, setup: { runner: runnerSettingsOf(policy), scenarios } };
  try {
    return await withRecorder(
      repository,
      await commitWorktree(repository),
      settings,
      async (record, checkout) => {
        const scenario = await firstThatWorks(drafts, record);
        const notices = guess && !scenario ? [silentCommand(guess.command)] : [];
        if (test === undefined) return { scenario, notices };
        options.onProgress(`trying ${test}, for up to ${TEST_SECONDS} s`);
        const ending = await checkout.run({ line: test, timeoutSeconds: TEST_SECONDS });
        const problem = describeEnding(ending);
        if (problem === undefined) return { scenario, notices };
        const cause = `In a fresh checkout \`${test}\` ${problem}, so the policy has no "test". Add one that passes.`;
        const output = ending.cause === "exit" ? lastLines(ending.stdout + ending.stderr, 8) : "";
        return { scenario, testsFail: true, notices: [...notices, `${cause}\n${output}`.trimEnd()] };
      },
    );
  } catch (error) {
    repository.signal?.throwIfAborted();
    const cause = `The commands and any scenario are guesses, as they could not be tried: ${describeFailure(error).message}`;
    const remedy = guess
      ? "Mend that or the policy, then run `fitness-gate scenario add start --force -- --help`."
      : "Mend that or the policy.";
    return { scenario: guess, notices: [`${cause}\n${remedy}`] };
  }
}

function draftsFor(commands: NonNullable<Policy["commands"]>): Scenario[] {
  const [first] = Object.entries(commands);
  if (!first) return [];
  const [command, setting] = first;
  if (typeof setting === "string") return [["--help"], ["--version"], []].map((args) => ({ command, args }));
  const script = [`import ${JSON.stringify([setting.library].flat()[0])};`, 'console.log("loaded");'];
  return [{ command, script, expect: { stdout: "loaded" } }];
}

async function firstThatWorks(
  drafts: readonly Scenario[],
  record: (draft: Scenario) => Promise<Scenario>,
): Promise<Scenario | undefined> {
  for (const draft of drafts) {
    const scenario = await record(draft).catch((error: unknown) => {
      if (!(error instanceof GateError)) throw error;
    });
    if (scenario?.expect?.exitCode === 0) return loosened(scenario);
  }
  return undefined;
}

/** Help text changes with every new option and version, and editing a scenario needs a person. */
function loosened(scenario: Scenario): Scenario {
  const stream = scenario.expect?.stdout === undefined ? "stderr" : "stdout";
  const text = String(scenario.expect![stream]);
  // Up to three words, with no digit in them.
  const [start = text] = /\b\p{L}{2}[^\d\s]*( [^\d\s]+(?!\S)){0,2}/u.exec(text) ?? [];
  return { ...scenario, expect: { exitCode: 0, [stream]: start } };
}

function silentCommand(name: string): string {
  return `The command "${name}" did not print and exit, with --help, --version or no argument. To turn reachability on, give the policy "commands" and write a scenario, as docs/scenarios.md shows for servers.`;
}
