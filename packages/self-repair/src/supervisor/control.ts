// The supervisor's side of the restarts and exits that the agent asks for.
import { setTimeout as sleep } from "node:timers/promises";
import { describeFailure, plural, SECOND } from "#core";
import type { Ledger } from "#ledger";
import type { Release } from "./checkouts.js";
import type { Events } from "./events.js";
import type { Releases } from "./releases.js";
import { areDue, closeRequests, pendingRequests, recentRestarts, type ControlRequest } from "./requests.js";

export const POLL_MS = 100;

/** How long an agent that has crashed stays down for a pending restart, beyond the policy's delay. */
const BUILD_WAIT_MS = 5 * SECOND;

export type Order = { action: "exit" } | { action: "restart"; next: Release; reasons: string[] };

export class Control {
  readonly #ledger: Ledger;
  readonly #releases: Releases;
  readonly #events: Events;
  #announced = 0;
  #lastProblem: string | undefined;
  #preparation: { current: Release; lastRequest: number; next: Promise<Release>; done: boolean } | undefined;
  /** The signed requests that were served. Unlike the ledger, this cannot be put back to an earlier state. */
  readonly #spent = new Set<string>();

  constructor(ledger: Ledger, releases: Releases, events: Events) {
    this.#ledger = ledger;
    this.#releases = releases;
    this.#events = events;
  }

  /** A checkout is being built for a restart, or waits for it. */
  get isPreparing(): boolean {
    return this.#preparation !== undefined;
  }

  get hasPending(): boolean {
    try {
      return pendingRequests(this.#ledger).length > 0;
    } catch {
      // `poll` reports a ledger that cannot be read.
      return false;
    }
  }

  /**
   * Gives the order once the pending requests are due. Only a request brings up new code, or a crash would be a
   * way around the confirmation. The build runs in the background, so the old agent still serves and is still watched.
   * A request that cannot be served is dropped, and is no reason to stop the agent.
   */
  async poll(current: Release, signal: AbortSignal): Promise<Order | undefined> {
    try {
      const order = await this.#poll(current);
      this.#lastProblem = undefined;
      return order;
    } catch (error) {
      signal.throwIfAborted();
      const message = `Restarts and exits cannot be served. ${describeFailure(error).message}`;
      try {
        closeRequests(this.#ledger, "cancelled");
      } catch {
        // The ledger is what failed, which the alert says.
      }
      if (message !== this.#lastProblem)
        await this.#events.alert(current.policy, { event: "restart-refused", message });
      this.#lastProblem = message;
      return undefined;
    }
  }

  async #poll(current: Release): Promise<Order | undefined> {
    const pending = pendingRequests(this.#ledger);
    if (pending.length === 0 && this.#preparation?.done) this.#preparation = undefined;
    for (const { id, subject, reason } of pending.filter(({ id }) => id > this.#announced)) {
      const cancel = "`fitness-gate supervise cancel` stops that";
      this.#events.emit("request", `The agent asks to ${subject}; ${cancel}. Its reason: ${reason}`);
      this.#announced = id;
    }
    const last = pending.at(-1);
    if (!last || !areDue(pending, this.#ledger.now())) return undefined;
    if (pending.some(({ subject }) => subject === "exit")) return this.#serve();
    if (await this.#refuseAtLimit(current)) return undefined;
    const preparation = this.#preparation;
    if (preparation && !preparation.done) return undefined;
    if (preparation?.lastRequest === last.id && preparation.current === current)
      return this.#serve(await preparation.next);
    this.#prepare(current, last);
    return undefined;
  }

  /** Waits for a build that is under way, so that nothing writes to the checkouts afterwards. */
  async idle(): Promise<void> {
    await this.#preparation?.next.catch(() => {});
  }

  /**
   * For an agent that has ended: waits until the pending requests are served or cancelled.
   *
   * @param canRestart The current release would be started again, so a long build is not waited for.
   */
  async settle(current: Release, signal: AbortSignal, canRestart: boolean): Promise<Order | undefined> {
    const wait = canRestart ? current.policy.selfRepair.delaySeconds * SECOND + BUILD_WAIT_MS : Infinity;
    const deadline = performance.now() + wait;
    while (this.hasPending && performance.now() < deadline) {
      const order = await this.poll(current, signal);
      if (order) return order;
      await sleep(POLL_MS, undefined, { signal });
    }
    return undefined;
  }

  #prepare(current: Release, { id, data }: ControlRequest): void {
    const next = this.#releases.latest(current, data.signed?.commit);
    const preparation = (this.#preparation = { current, lastRequest: id, next, done: false as boolean });
    // `poll` throws the failure, when it takes the result.
    void next.catch(() => {}).then(() => (preparation.done = true));
  }

  /** Without `next`, the order is to exit. */
  #serve(next?: Release): Order | undefined {
    if (next) this.#preparation = undefined;
    const served = closeRequests(this.#ledger, "served").filter(({ data: { signed } }) => {
      const isReplay = signed && this.#spent.has(signed.id);
      if (signed) this.#spent.add(signed.id);
      if (isReplay)
        this.#events.emit("request-replayed", `The request ${signed.id} was served before, and is ignored.`);
      return !isReplay;
    });
    if (served.some(({ subject }) => subject === "exit")) return { action: "exit" };
    const reasons = served.map(({ reason = "" }) => reason);
    return next && reasons.length > 0 ? { action: "restart", next, reasons } : undefined;
  }

  /** The tool refuses too, but the limit may have been reached since. The running agent is left alone. */
  async #refuseAtLimit({ policy }: Release): Promise<boolean> {
    const limit = policy.selfRepair.maxRestartsPerHour;
    if (recentRestarts(this.#ledger) < limit) return false;
    closeRequests(this.#ledger, "cancelled");
    const message = `The limit of ${plural(limit, "restart")} per hour is reached.`;
    await this.#events.alert(policy, { event: "restart-refused", message });
    return true;
  }
}
