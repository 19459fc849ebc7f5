// What the supervisor has done. It writes that to the ledger and decides by its own copy, so that a full disk or a
// ledger that the failing code has damaged stops no recovery.
import { describeFailure } from "#core";
import { lastHour, type Entry, type Ledger, type NewEntry } from "#ledger";
import { standingsOf, type Standings } from "./standing.js";

type Step = Pick<Entry, "kind" | "subject" | "status" | "at">;

export class History {
  readonly #ledger: Ledger;
  readonly #onFailure: (message: string) => void;
  /** Newest first. */
  readonly #steps: Step[];

  constructor(ledger: Ledger, onFailure: (message: string) => void) {
    this.#ledger = ledger;
    this.#onFailure = onFailure;
    const entries = [
      ...ledger.entries({ kind: ["healthy", "rollback"], newestFirst: true }),
      ...ledger.entries({ kind: "restart", ...lastHour(ledger.now()) }),
    ];
    this.#steps = entries.map(({ kind, subject, status, at }) => ({ kind, subject, status, at }));
  }

  get standings(): Standings {
    return standingsOf(this.#steps.filter(({ kind }) => kind === "healthy" || kind === "rollback"));
  }

  get lastHealthy(): string | undefined {
    return this.#steps.find(({ kind }) => kind === "healthy")?.subject;
  }

  get recentRestarts(): Step[] {
    const { since, until } = lastHour(this.#ledger.now());
    return this.#steps.filter(({ kind, at }) => kind === "restart" && at >= since! && at <= until!);
  }

  record<Data>(entry: NewEntry<Data>): void {
    const { kind, subject, status } = entry;
    this.#steps.unshift({ kind, subject, status, at: this.#ledger.now() });
    try {
      this.#ledger.append(entry);
    } catch (error) {
      this.#onFailure(`The ledger lacks a "${kind}" entry. ${describeFailure(error).message}`);
    }
  }

  recordHealthy(commit: string, standing: "good" | "probation"): void {
    const isKnown = this.lastHealthy === commit && this.standings.get(commit) === standing;
    if (!isKnown) this.record({ kind: "healthy", subject: commit, status: standing, durable: true });
  }
}
