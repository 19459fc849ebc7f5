import { setTimeout as sleep } from "node:timers/promises";
import { describeFailure, GateError, MINUTE, resolveCommit, type Repository } from "#core";
import { openGoverned } from "#fitness-gate";
import { acquireLock, raiseAlert } from "#ledger";
import { currentPolicy } from "../policy.js";
import { removeCheckouts } from "./checkouts.js";
import type { SupervisorEvent } from "./events.js";
import type { Sinks } from "./output.js";
import { SUPERVISOR_LOCK } from "./requests.js";
import { Watchdog, type Supervision } from "./watchdog.js";

export interface SuperviseOptions {
  cwd: string;
  /** The program and its arguments. It runs in the checkout, without a shell. */
  command: readonly string[];
  /** A commit that a person vouches for. Only what follows it must have passed the gate. */
  trust?: string;
  sinks: Sinks;
  /** Aborting stops the agent, with the signal that the reason names in `signal`, else SIGTERM. */
  signal: AbortSignal;
  /** The source of the signals that are passed on without stopping anything. */
  signals: NodeJS.EventEmitter;
  onEvent: (event: SupervisorEvent) => void;
  /** Called about once a minute. Its failure is an event, and never touches the agent. */
  periodic?: (signal: AbortSignal) => Promise<unknown>;
}

const FORWARDED_SIGNALS = ["SIGUSR1", "SIGUSR2", "SIGQUIT", "SIGWINCH"] as const;

/** Runs an agent from checkouts that passed the gate, until it ends for good. It leaves nothing behind. */
export async function supervise(options: SuperviseOptions): Promise<Supervision> {
  const { command, trust, signal, signals } = options;
  if (!command[0])
    throw new GateError("No command was given.", "Name it after --, as in `supervise -- node dist/cli.js`.");
  const repository = await openGoverned(options.cwd, signal);
  const trusted = trust === undefined ? undefined : await resolveCommit(repository, trust);
  // The wait covers a status call, which holds the lock for an instant to see whether it is free.
  const lock = await acquireLock(repository.stateDir, SUPERVISOR_LOCK, { waitMs: 500, signal });
  if (!lock)
    throw new GateError("A supervisor is already running for this repository.", "Stop that one first.");
  let watchdog: Watchdog | undefined;
  const listeners = FORWARDED_SIGNALS.map((name) => [name, () => watchdog?.signal(name)] as const);
  const done = new AbortController();
  const periodicWork = repeat(options, done.signal);
  try {
    for (const [name, listener] of listeners) signals.on(name, listener);
    removeCheckouts(repository);
    // A build that is still under way at the end is aborted.
    const abortable = await openGoverned(options.cwd, AbortSignal.any([signal, done.signal]));
    watchdog = new Watchdog(abortable, { ...options, trusted });
    return await watchdog.run();
  } catch (error) {
    // A failure to alert must not hide the error that caused the alert.
    if (!signal.aborted) await alertFailure(repository, error).catch(() => {});
    throw error;
  } finally {
    done.abort();
    await watchdog?.close((signal.reason as { signal?: NodeJS.Signals } | undefined)?.signal ?? "SIGTERM");
    await periodicWork;
    for (const [name, listener] of listeners) signals.off(name, listener);
    removeCheckouts(repository);
    lock.release();
  }
}

/** Under a service manager nobody reads standard error. */
async function alertFailure(repository: Repository, error: unknown): Promise<void> {
  const message = `The supervisor has stopped. ${describeFailure(error).message}`;
  await raiseAlert(repository, (await currentPolicy(repository)).alerts, {
    event: "supervisor-failed",
    message,
  });
}

async function repeat({ periodic, onEvent }: SuperviseOptions, signal: AbortSignal): Promise<void> {
  while (periodic && !signal.aborted) {
    await periodic(signal).catch((error: unknown) => {
      if (!signal.aborted) onEvent({ event: "periodic-failed", message: describeFailure(error).message });
    });
    await sleep(MINUTE, undefined, { signal }).catch(() => {});
  }
}
