import { setTimeout as sleep } from "node:timers/promises";
import { describeFailure, SECOND } from "#core";
import { startAgent } from "./agent.js";
import type { Instance } from "./instance.js";

const POLL_MS = 50;
const RETRY_MS = 250;

/** Waits until the agent has passed the policy's health check. Returns the problem if it fails. */
export async function checkHealth(instance: Instance, signal: AbortSignal): Promise<string | undefined> {
  const { agent, release } = instance;
  const end = performance.now() + release.policy.selfRepair.health.seconds * SECOND;
  const problem = await probeUntilHealthy(instance, signal);
  while (!problem && !agent.ending && performance.now() < end) await sleep(POLL_MS, undefined, { signal });
  signal.throwIfAborted();
  return agent.ending ? `it ${agent.ending.description} at start` : problem;
}

export interface Probation {
  /** Set once the time is over, or the health has failed. */
  result?: { passed: true; problem?: never } | { passed: false; problem: string };
  stop(): Promise<void>;
}

/** Repeats the health probes in the background, the last time at the very end of the probation. */
export function watchProbation(instance: Instance): Probation {
  const { probationSeconds, health } = instance.release.policy.selfRepair;
  const end = performance.now() + probationSeconds * SECOND;
  const stopped = new AbortController();
  const { signal } = stopped;
  const watch = async (): Promise<string | undefined> => {
    do {
      await sleep(
        Math.max(0, Math.min(health.intervalSeconds * SECOND, end - performance.now())),
        undefined,
        { signal },
      );
      const problem = await probeUntilHealthy(instance, signal);
      if (instance.agent.ending) return `it ${instance.agent.ending.description}`;
      if (problem) return problem;
    } while (performance.now() < end);
    return undefined;
  };
  const done = watch()
    .catch((error: unknown) => `its health could not be checked (${describeFailure(error).message})`)
    .then((problem) => {
      probation.result = problem ? { passed: false, problem } : { passed: true };
    });
  const probation: Probation = {
    stop() {
      stopped.abort();
      return done;
    },
  };
  return probation;
}

/** One failed probe proves little, so they are tried until the policy's timeout. */
async function probeUntilHealthy(
  { agent, release, env }: Instance,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { command, url, timeoutSeconds } = release.policy.selfRepair.health;
  const end = performance.now() + timeoutSeconds * SECOND;
  for (;;) {
    const limit = AbortSignal.timeout(Math.max(RETRY_MS, Math.ceil(end - performance.now())));
    const stop = (): boolean => limit.aborted || signal.aborted || agent.ending !== undefined;
    const problem =
      (command && (await probeCommand(command, release.directory, env, stop))) ||
      (url && (await probeUrl(url, [limit, signal])));
    if (!problem || agent.ending || performance.now() >= end) return problem;
    await sleep(RETRY_MS, undefined, { signal });
  }
}

async function probeCommand(
  command: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
  stop: () => boolean,
): Promise<string | undefined> {
  const probe = startAgent(["/bin/sh", "-c", command], { cwd, env, stdio: "ignore" });
  while (!probe.ending && !stop()) await sleep(POLL_MS);
  const { ending } = probe;
  await probe.stop("SIGKILL", 0);
  return ending?.clean ? undefined : `its health command ${ending?.description ?? "did not end in time"}`;
}

async function probeUrl(url: string, signals: AbortSignal[]): Promise<string | undefined> {
  try {
    const response = await fetch(url, { signal: AbortSignal.any(signals), redirect: "manual" });
    await response.body?.cancel();
    return response.ok ? undefined : `its health URL answered with status ${response.status}`;
  } catch {
    return "its health URL did not answer";
  }
}
