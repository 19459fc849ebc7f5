// The supervisor's side of the restarts and exits that the agent asks for.
import { setTimeout as sleep } from "node:timers/promises";
import { plural } from "#core";
import type { Ledger } from "#ledger";
import type { Release } from "./checkouts.js";
import type { Events } from "./events.js";
import type { Releases } from "./releases.js";
import { areDue, closeRequests, pendingRequests, recentRestarts } from "./requests.js";

export const POLL_MS = 100;

export type Order = { action: "exit" } | { action: "restart"; next: Release; reasons: string[] };

export class Control {
  readonly #ledger: Ledger;
  readonly #releases: Releases;
  readonly #events: Events;
  #announced = 0;
  #prepared: { next: Release; lastRequest: number } | undefined;

  constructor(ledger: Ledger, releases: Releases, events: Events) {
    this.#ledger = ledger;
    this.#releases = releases;
    this.#events = events;
  }

  get hasPending(): boolean {
    return pendingRequests(this.#ledger).length > 0;
  }

  /**
   * Gives the order once the pending requests are due. Only a request brings up new code, or a crash would be a
   * way around the confirmation. One call builds, while the old agent still serves, and a later one gives the order.
   */
  async poll(current: Release): Promise<Order | undefined> {
    const pending = pendingRequests(this.#ledger);
    for (const { id, subject, reason } of pending.filter(({ id }) => id > this.#announced)) {
      const cancel = "`fitness-gate supervise cancel` stops that";
      this.#events.emit("request", `The agent asks to ${subject}; ${cancel}. Its reason: ${reason}`);
      this.#announced = id;
    }
    const last = pending.at(-1);
    if (!last || !areDue(pending, this.#ledger.now())) return undefined;
    const exits = pending.some(({ subject }) => subject === "exit");
    if (!exits && (await this.#refuseAtLimit(current))) return undefined;
    if (!exits && this.#prepared?.lastRequest !== last.id) {
      this.#prepared = { next: await this.#releases.latest(current, last.data.commit), lastRequest: last.id };
      return undefined;
    }
    const served = closeRequests(this.#ledger, "served");
    if (served.length === 0) return undefined;
    return exits || served.some(({ subject }) => subject === "exit")
      ? { action: "exit" }
      : { action: "restart", next: this.#prepared!.next, reasons: served.map(({ reason = "" }) => reason) };
  }

  /** For an agent that has ended: waits until the pending requests are served or cancelled. */
  async settle(current: Release, signal: AbortSignal): Promise<Order | undefined> {
    while (this.hasPending) {
      const order = await this.poll(current);
      if (order) return order;
      await sleep(POLL_MS, undefined, { signal });
    }
    return undefined;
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
