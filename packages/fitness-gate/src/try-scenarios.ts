import { blocks, GateError, POLICY_PATH, type Patch } from "#core";
import { runTrial, type Trial } from "#reachability";
import { reachabilityKeys } from "#reachability/policy";
import { callGraphOf } from "./call-graph.js";
import { runChain } from "./chain/chain.js";
import { readPolicies } from "./chain/policies.js";
import { defineCheck } from "./checks/definition.js";
import { setupOf } from "./policy/scenario-setup.js";

/**
 * Runs the scenarios that a patch brings, and gives no verdict. The trial goes through the chain as a check,
 * so the patch's code runs only where the kernel check allows it, and under the policy that governs.
 */
export async function tryScenarios(patch: Patch): Promise<Trial> {
  if (patch.conflicts) throw new GateError("The change conflicts with base.", "Resolve the conflict first.");
  const policies = await readPolicies(patch);
  if (policies.error) throw policies.error;
  let trial: Trial | undefined;
  const check = defineCheck({
    name: "trial",
    kind: "dynamic",
    rules: {},
    keys: reachabilityKeys,
    async run({ policy, project, callGraph, checkout, cache }) {
      if (!checkout) return { findings: [] };
      const setup = setupOf(policy);
      if (!setup) {
        throw new GateError(
          "The policy has no `commands`, so there is nothing for a scenario to start.",
          `Ask a person to add one to ${POLICY_PATH}.`,
        );
      }
      const graph = await callGraphOf((await project()).after, callGraph());
      trial = await runTrial(patch, { setup, checkout, cache, callGraph: graph });
      return { findings: [] };
    },
  });
  const { findings } = await runChain(patch, policies, {
    wanted: new Set(["kernel", check.name]),
    harnessChecks: [check],
    execute: true,
    cache: true,
    trustedCommit: undefined,
    preview: false,
    onProgress: undefined,
  });
  if (trial) return trial;
  const { message, fix } = findings.find(blocks)!;
  throw new GateError(`No scenario was tried. ${message}`, fix);
}
