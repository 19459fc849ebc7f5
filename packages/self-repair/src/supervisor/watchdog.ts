import { setTimeout as sleep } from "node:timers/promises";
import { GateError, plural, type Repository } from "#core";
import { Ledger } from "#ledger";
import type { Release } from "./checkouts.js";
import { Control, POLL_MS, type Order } from "./control.js";
import { createEvents, type Events, type SupervisorEvent } from "./events.js";
import { checkHealth, watchProbation } from "./health.js";
import { History } from "./history.js";
import { startInstance, type Instance } from "./instance.js";
import type { Sinks } from "./output.js";
import { Releases } from "./releases.js";
import { closeRequests } from "./requests.js";

export interface Supervision {
  /** The agent ended by itself with status 0, asked to exit, or kept crashing with no commit to go back to. */
  ended: "finished" | "exit" | "limit";
  commit: string;
}

export interface WatchdogOptions {
  command: readonly string[];
  trusted: string | undefined;
  sinks: Sinks;
  signal: AbortSignal;
  onEvent: (event: SupervisorEvent) => void;
}

/** Why a run ended that nobody ordered to end. `problem` is a clause, such as "it exited with status 1". */
interface Interruption {
  during: "start" | "probation" | "service";
  problem: string;
}

const MAX_BACKOFF_SECONDS = 60;

/** Keeps one agent running. To be used under the supervisor's lock. */
export class Watchdog {
  readonly #root: string;
  readonly #ledger: Ledger;
  readonly #options: WatchdogOptions;
  readonly #events: Events;
  readonly #history: History;
  readonly #releases: Releases;
  readonly #control: Control;
  #running: Instance | undefined;

  constructor(repository: Repository, options: WatchdogOptions) {
    this.#root = repository.root;
    this.#ledger = new Ledger(repository.stateDir);
    this.#options = options;
    this.#events = createEvents(repository, options.onEvent);
    this.#history = new History(this.#ledger, (message) => this.#events.emit("ledger-failed", message));
    this.#releases = new Releases(repository, this.#history, this.#events, options.trusted);
    this.#control = new Control(this.#ledger, this.#releases, this.#events);
  }

  async run(): Promise<Supervision> {
    closeRequests(this.#ledger, "expired");
    let release = await this.#releases.latest();
    for (let ordered = false; ;) {
      const { commit } = release;
      release = await this.#releases.build(commit);
      const instance = await this.#start(release);
      const cause = await this.#watch(instance);
      const next: Order | Release | Supervision["ended"] =
        "action" in cause ? cause : await this.#recover(instance, cause, ordered);
      await this.#stop("SIGTERM");
      if (typeof next === "string") return { ended: next, commit };
      ordered = "action" in next;
      if (!("action" in next)) release = next;
      else if (next.action === "exit") return { ended: "exit", commit };
      else {
        await this.#restart(release, "requested", next.reasons);
        release = next.next;
      }
    }
  }

  /** For the end of the supervision. */
  async close(name: NodeJS.Signals): Promise<void> {
    await this.#stop(name);
    await this.#control.idle();
  }

  signal(name: NodeJS.Signals): void {
    this.#running?.agent.signal(name);
  }

  /** Gives the end of the agent's output. */
  async #stop(name: NodeJS.Signals): Promise<string | undefined> {
    const output = await this.#running?.stop(name);
    this.#running = undefined;
    return output;
  }

  async #start(release: Release): Promise<Instance> {
    const { command, sinks, signal } = this.#options;
    signal.throwIfAborted();
    this.#history.record({ kind: "start", subject: release.commit });
    this.#events.emit("start", `Starting ${release.commit}.`);
    return (this.#running = await startInstance(release, { command, root: this.#root, sinks }));
  }

  /** Waits until the agent ends, fails its health, or is ordered to stop. */
  async #watch(instance: Instance): Promise<Order | Interruption> {
    const { agent, release } = instance;
    const { commit, policy } = release;
    const { signal } = this.#options;
    const problem = await checkHealth(instance, signal);
    if (problem) return { during: "start", problem };
    const isProven = policy.selfRepair.probationSeconds === 0 || this.#isGood(commit);
    this.#history.recordHealthy(commit, isProven ? "good" : "probation");
    if (!this.#control.isPreparing) this.#releases.removeUnneeded(commit);
    const term = isProven ? "" : ` It is on probation for ${policy.selfRepair.probationSeconds} s.`;
    this.#events.emit("healthy", `${commit} is healthy.${term}`);

    let probation = isProven ? undefined : watchProbation(instance);
    try {
      for (;;) {
        if (probation?.result?.passed) {
          probation = undefined;
          this.#history.recordHealthy(commit, "good");
          this.#events.emit("good", `${commit} has passed its probation.`);
        }
        const problem = agent.ending ? `it ${agent.ending.description}` : probation?.result?.problem;
        if (problem) return { during: probation ? "probation" : "service", problem };
        const order = await this.#control.poll(release, signal);
        if (order) return order;
        await sleep(POLL_MS, undefined, { signal });
      }
    } finally {
      await probation?.stop();
    }
  }

  /**
   * What follows a run that ended by itself: an earlier release, a pending order, the same release, or the end.
   *
   * @param ordered The run began with a restart that the agent asked for.
   */
  async #recover(
    { agent, release }: Instance,
    { during, problem }: Interruption,
    ordered: boolean,
  ): Promise<Order | Release | "finished" | "limit"> {
    const { commit, policy } = release;
    const { health, maxRestartsPerHour: limit } = policy.selfRepair;
    // Read before the stop, which an unhealthy agent may answer with status 0.
    const { ending } = agent;
    const output = await this.#stop("SIGTERM");
    // Status 0 is an agent's way to finish. But new code that quits at once has failed, and so has a service.
    const mustStayUp = (ordered && during === "start") || Boolean(health.command ?? health.url);
    const failed = !ending?.clean || (mustStayUp && !this.#control.hasPending);
    const crashes = this.#history.recentRestarts.filter(
      (it) => it.subject === commit && it.status === "crashed",
    );
    const atLimit = !ending?.clean && crashes.length >= limit;
    const limitText = `the limit of ${plural(limit, "restart")} per hour`;

    if (failed && (atLimit || !this.#isGood(commit))) {
      const stage = this.#isGood(commit)
        ? `reached ${limitText}`
        : `failed its ${during === "start" ? "health check" : "probation"}`;
      const fallback = await this.#releases.rollBack({ commit, cause: `it ${stage}: ${problem}`, output });
      if (fallback) return fallback;
    }
    if (!agent.started) {
      const remedy = "Check the command. It runs in the built checkout.";
      throw new GateError(`The agent ${ending?.description}.`, remedy);
    }
    const order = await this.#control.settle(release, this.#options.signal, !ending?.clean && !atLimit);
    if (order) return order;
    if (ending?.clean) return "finished";
    const crash =
      ending && during !== "start"
        ? `The agent ${ending.description}.`
        : `The agent is not healthy: ${problem}.`;
    if (atLimit) {
      const message = `Stopped at ${limitText}. ${crash}`;
      await this.#events.alert(policy, { event: "restart-limit", message, details: { commit } });
      return "limit";
    }
    await this.#restart(release, "crashed", [crash]);
    return release;
  }

  #isGood(commit: string): boolean {
    return this.#history.standings.get(commit) === "good";
  }

  /** Records a restart, and after a crash waits out the back-off. */
  async #restart(
    { commit, policy }: Release,
    status: "crashed" | "requested",
    reasons: string[],
  ): Promise<void> {
    const { backoffSeconds } = policy.selfRepair;
    const backoff = backoffSeconds * 2 ** Math.min(this.#history.recentRestarts.length, 30);
    const wait = status === "crashed" ? Math.min(backoff, Math.max(backoffSeconds, MAX_BACKOFF_SECONDS)) : 0;
    const reason = reasons.join("; ");
    // Durable, or a flood of calls could have the count of restarts pruned away.
    this.#history.record({
      kind: "restart",
      subject: commit,
      status,
      reason,
      durable: true,
      data: { reasons },
    });
    this.#events.emit("restart", `Restarting${wait > 0 ? ` in ${wait} s` : ""}: ${reason}`);
    await sleep(wait * 1000, undefined, { signal: this.#options.signal });
  }
}
