import { existsSync } from "node:fs";
import { describeFailure, GateError, isAncestor, type Repository } from "#core";
import { landedTip } from "../policy.js";
import { buildRelease, removeCheckouts, type Release } from "./checkouts.js";
import type { Events } from "./events.js";
import type { History } from "./history.js";
import { fallbacksFor, type RollbackData } from "./standing.js";
import { assertPassed } from "./trust.js";

export interface Failure {
  commit: string;
  /** Completes "Rolled back from A to B: ...". */
  cause: string;
  output?: string;
}

/** Chooses the commit to run, and keeps the built checkouts. */
export class Releases {
  readonly #repository: Repository;
  readonly #history: History;
  readonly #events: Events;
  readonly #trusted: string | undefined;
  readonly #built = new Map<string, Promise<Release>>();

  constructor(repository: Repository, history: History, events: Events, trusted: string | undefined) {
    this.#repository = repository;
    this.#history = history;
    this.#events = events;
    this.#trusted = trusted;
  }

  /**
   * The protected branch's tip if it has passed the gate and builds; else what ran before.
   *
   * @param approved The commit that a person signed for. What has landed since does not come along.
   */
  async latest(current?: Release, approved?: string): Promise<Release> {
    const tip = await landedTip(this.#repository);
    const commit = approved ?? tip;
    try {
      if (commit !== tip && !(await isAncestor(this.#repository, commit, tip)))
        throw new GateError("The protected branch no longer holds it.", "Ask for another restart.");
      const trusted = current?.commit ?? this.#trusted ?? this.#history.lastHealthy;
      await assertPassed(this.#repository, commit, trusted);
      return await this.build(commit);
    } catch (error) {
      this.#repository.signal?.throwIfAborted();
      const failure = { commit, cause: describeFailure(error).message.replace(/\.$/, "") };
      const fallback = error instanceof GateError && (await this.rollBack(failure, current));
      if (fallback) return fallback;
      throw error;
    }
  }

  /** Gives up a commit, records why, and alerts. With nowhere to go back to, it does none of that. */
  async rollBack({ commit, cause, output }: Failure, to?: Release): Promise<Release | undefined> {
    const release = to ?? (await this.#buildFallback(commit));
    if (!release) return undefined;
    const message = `Rolled back from ${commit.slice(0, 12)} to ${release.commit.slice(0, 12)}: ${cause}.`;
    const data: RollbackData = { to: release.commit, output };
    this.#history.record({ kind: "rollback", subject: commit, reason: message, durable: true, data });
    const details = { failed: commit, running: release.commit };
    await this.#events.alert(release.policy, { event: "rollback", message, details });
    return release;
  }

  /** Keeps the running checkout and its first fallback, so that going back needs no build and no registry. */
  removeUnneeded(running: string): void {
    const kept = [running, fallbacksFor(running, this.#history.standings)[0]];
    for (const commit of this.#built.keys()) if (!kept.includes(commit)) this.#built.delete(commit);
    removeCheckouts(this.#repository, kept);
  }

  async #buildFallback(failed: string): Promise<Release | undefined> {
    for (const commit of fallbacksFor(failed, this.#history.standings)) {
      try {
        return await this.build(commit);
      } catch (error) {
        this.#repository.signal?.throwIfAborted();
        this.#events.emit("build-failed", `Cannot go back to ${commit}. ${describeFailure(error).message}`);
      }
    }
    return undefined;
  }

  /** For a commit that has passed the gate. A checkout that has been removed is built again. */
  async build(commit: string): Promise<Release> {
    const release = await this.#buildOnce(commit);
    if (existsSync(release.directory)) return release;
    this.#built.delete(commit);
    return this.#buildOnce(commit);
  }

  #buildOnce(commit: string): Promise<Release> {
    let release = this.#built.get(commit);
    if (!release) {
      this.#events.emit("build", `Building ${commit}.`);
      this.#built.set(commit, (release = buildRelease(this.#repository, commit)));
      release.catch(() => this.#built.delete(commit));
    }
    return release;
  }
}
