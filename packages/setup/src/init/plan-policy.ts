import { join, posix } from "node:path";
import { formatJson, listSome, POLICY_PATH } from "#core";
import { scenarioPath } from "#reachability";
import type { Change, Plan } from "./changes.js";
import type { Proposal } from "./proposal.js";
import type { SmokeTest } from "./smoke-test.js";

export const SCHEMAS_DIRECTORY = "node_modules/fitness-gate/schemas";

export interface PolicyFacts {
  root: string;
  /** Undefined when the repository has a policy already. */
  proposal: Proposal | undefined;
  hasScenario: boolean;
  /** The project installs the gate, so editors can find its JSON schemas. */
  hasSchemas: boolean;
  /** The unprotected files that the kernel imports. */
  leaks: string[];
  smokeTest: SmokeTest;
}

/** Writes the policy and a first scenario, where they are missing. What failed the smoke test is left out. */
export function planPolicy(facts: PolicyFacts): Plan {
  const { proposal, hasScenario, leaks, smokeTest } = facts;
  const scenario = "scenario" in smokeTest ? smokeTest.scenario : undefined;
  const changes: Change[] = [];
  if (proposal) {
    const policy = { ...proposal.policy };
    // With `commands` and no scenario, the gate could judge no patch.
    if (!hasScenario && !scenario) delete policy.commands;
    if (smokeTest.status === "ran" && smokeTest.testFailure) delete policy.test;
    changes.push({ summary: "Write the policy", ...jsonFile(facts, POLICY_PATH, "policy", policy) });
  }
  if (scenario) {
    const file = jsonFile(facts, scenarioPath("start"), "scenario", scenario);
    changes.push({ summary: "Write a first scenario", ...file });
  }
  const notices = [...(proposal?.notices ?? []), ...smokeTestNotices(smokeTest)];
  if (leaks.length > 0) {
    notices.push(
      `Kernel code imports files outside the kernel, so a patch that edits one needs a person: ${listSome(leaks, 10)}.`,
    );
  }
  return { changes, notices };
}

function smokeTestNotices(result: SmokeTest): string[] {
  switch (result.status) {
    case "nothing-to-run":
      return [];
    case "skipped":
      return ["Nothing was built or started, so the commands and any scenario are guesses."];
    case "failed": {
      const record = result.scenario ? ", then run `fitness-gate scenario add start --force -- --help`" : "";
      return [
        `The commands and any scenario are guesses, as they could not be tried: ${result.cause}\nFix that or the policy${record}.`,
      ];
    }
    case "ran": {
      const { silentCommand, commandFailure = "", testFailure: tests } = result;
      return [
        silentCommand &&
          [
            "Reachability is off: the program did not print and exit, with --help, --version or no argument.",
            commandFailure,
            `To turn it on, add "commands": { "${silentCommand}": "A LINE THAT STARTS IT IN A FRESH CHECKOUT" } to the policy. Run \`fitness-gate scenario record NAME\`, and commit both together.`,
          ]
            .filter(Boolean)
            .join("\n"),
        tests &&
          `In a fresh checkout \`${tests.command}\` ${tests.problem}, so the policy has no "test". Add one that passes.\n${tests.output}`.trimEnd(),
      ].filter((it) => it !== undefined);
    }
  }
}

function jsonFile(
  { root, hasSchemas }: PolicyFacts,
  file: string,
  schema: "policy" | "scenario",
  value: object,
): { kind: "write"; path: string; content: string; preview: string } {
  const $schema = hasSchemas
    ? posix.relative(posix.dirname(file), `${SCHEMAS_DIRECTORY}/${schema}.json`)
    : undefined;
  const content = `${formatJson({ $schema, ...value })}\n`;
  return { kind: "write", path: join(root, file), content, preview: content };
}
