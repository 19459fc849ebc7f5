import { commitWorktree, describeFailure, type Repository } from "#core";
import { setupOf, type Policy } from "#fitness-gate";
import { recordFirstThatWorks, type Scenario } from "#reachability";

export interface FirstScenario {
  /** Absent when the command was started, and no way was found to make it answer and end. */
  scenario?: Scenario;
  notice?: string;
}

const PROBE_SECONDS = 10;

/** Starts the policy's first command in a throw-away checkout, and keeps the first way that works. */
export async function findFirstScenario(
  repository: Repository,
  policy: Policy,
  options: { run: boolean; onProgress: (message: string) => void },
): Promise<FirstScenario> {
  const drafts = draftsFor(policy);
  const guess = { ...drafts[0]!, expect: drafts[0]!.expect ?? { stdout: "--" } };
  if (!options.run) return { scenario: guess, notice: "The scenario is a guess; a real run records it." };
  const setup = setupOf(policy)!;
  const quick = { ...setup, scenarios: { ...setup.scenarios, timeoutSeconds: PROBE_SECONDS } };
  try {
    const tree = await commitWorktree(repository);
    const scenario = await recordFirstThatWorks(repository, tree, drafts, { ...options, setup: quick });
    if (scenario) return { scenario: loosened(scenario) };
    const notice = `\`${drafts[0]!.command}\` did not print and exit with --help, --version or no argument. To turn reachability on, give the policy \`commands\` and write a scenario, as docs/scenarios.md shows for servers.`;
    return { notice };
  } catch (error) {
    repository.signal?.throwIfAborted();
    const notice = `The first scenario is a guess, as it could not be run: ${describeFailure(error).message}\nMend that or the policy, then record it: \`fitness-gate scenario add start --force -- --help\`.`;
    return { scenario: guess, notice };
  }
}

function draftsFor({ commands = {} }: Policy): Scenario[] {
  const [command, setting] = Object.entries(commands)[0]!;
  if (typeof setting === "string") return [["--help"], ["--version"], []].map((args) => ({ command, args }));
  const script = [`import ${JSON.stringify([setting.library].flat()[0])};`, 'console.log("loaded");'];
  return [{ command, script, expect: { stdout: "loaded" } }];
}

/** Help text changes with every new option and version, and editing a scenario needs a person. */
function loosened(scenario: Scenario): Scenario {
  const stream = scenario.expect?.stdout === undefined ? "stderr" : "stdout";
  const text = String(scenario.expect![stream]);
  const [start = text] = /[^\d\s]+( [^\d\s]+){0,2}/.exec(text) ?? [];
  return { ...scenario, expect: { exitCode: 0, [stream]: start } };
}
