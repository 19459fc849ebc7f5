import { findSurvivors, kill, startTimeOf } from "#runner";
import { startAgent, type Agent } from "./agent.js";
import type { Release } from "./checkouts.js";
import { captureOutput, type Sinks } from "./output.js";

/** One run of the agent, from one release. */
export interface Instance {
  readonly agent: Agent;
  readonly release: Release;
  readonly env: NodeJS.ProcessEnv;
  /** Ends all that it started, and gives the masked end of its output. */
  stop(signal: NodeJS.Signals): Promise<string>;
}

export async function startInstance(
  release: Release,
  { command, root, sinks }: { command: readonly string[]; root: string; sinks: Sinks },
): Promise<Instance> {
  const { commit, directory, policy } = release;
  const env = {
    ...process.env,
    PWD: directory,
    FITNESS_GATE_REPOSITORY: root,
    FITNESS_GATE_CHECKOUT: directory,
    FITNESS_GATE_COMMIT: commit,
  };
  const output = await captureOutput(sinks, directory);
  const agent = startAgent(command, { cwd: directory, env, stdio: ["inherit", ...output.streams] });
  return {
    agent,
    release,
    env,
    async stop(signal) {
      await agent.stop(signal, policy.selfRepair.stopSeconds);
      // A daemon leaves the process group, but keeps its environment or its directory.
      const trail = { mark: `FITNESS_GATE_CHECKOUT=${directory}`, directory };
      for (const { pid } of findSurvivors({ ...trail, since: startTimeOf(process.pid) })) kill(pid);
      return output.close();
    },
  };
}
