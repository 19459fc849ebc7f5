import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EnvironmentError } from "#core";
import { monitor, type RunMonitor } from "./monitor.js";
import { findSurvivors, kill, startTimeOf, type RunIdentity } from "./processes.js";
import type { RunResult } from "./result.js";

export interface Command {
  /** A command line for `sh`. */
  line: string;
  env?: Readonly<Record<string, string>>;
  input?: string;
  timeoutSeconds?: number;
  /** Further paths that it may read when confined. */
  readable?: readonly string[];
  /** Further paths that it may write when confined. Each is a mount point, which cannot be renamed. */
  writable?: readonly string[];
  /** Whether it may use the network when confined. */
  network?: boolean;
  /** Give background processes a moment to end by themselves, and report those that do not. */
  awaitChildren?: boolean;
}

/** Every process of a run inherits it, so that one which leaves the process group can still be found. */
const RUN_VARIABLE = "FITNESS_GATE_RUN";

const CHILD_GRACE_MS = 2000;
const POLL_MS = 15;

/**
 * Runs the line "$3" in the directory "$2", with the run's id "$1" in its environment.
 *
 * Descriptor 3 is a channel to the gate. The script writes the exit status to it, then an empty line once
 * all output has been passed on. When the channel closes, even because the gate died, the first line kills
 * the whole process group.
 *
 * Node gives a child sockets, on which /dev/stdin and /dev/stderr cannot be opened. Each `cat` puts a pipe
 * in a socket's place.
 */
const WRAPPER_SCRIPT = `
(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
{ { cat | (cd "$2" && ${RUN_VARIABLE}="$1" exec /bin/sh -c "$3") 3>&- 4>&-; echo $? >&3; } 2>&1 >&4 | cat >&2; } 4>&1 | cat
echo >&3
wait`;

export interface ExecuteOptions extends Command {
  cwd: string;
  timeoutSeconds: number;
  /** The program and arguments that confine it. */
  prefix: readonly string[];
  signal: AbortSignal | undefined;
}

/** Runs untrusted code with exactly the given environment. None of its processes is left when this settles. */
export async function execute(options: ExecuteOptions): Promise<RunResult> {
  const { line, cwd, env, input, timeoutSeconds, prefix, signal } = options;
  signal?.throwIfAborted();
  const id = randomUUID();
  const [program, ...args] = [...prefix, "/bin/sh", "-c", WRAPPER_SCRIPT, "sh", id, cwd, line];
  const child = spawn(program, args, {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const run = monitor(child, timeoutSeconds, signal);
  if (child.pid === undefined) throw cannotStart(String(await run.closed));
  const identity = { mark: `${RUN_VARIABLE}=${id}`, directory: cwd, since: startTimeOf(child.pid) };
  child.stdin.on("error", () => {}).end(input);

  await run.ended;
  const survivors = options.awaitChildren && run.isUninterrupted() ? await awaitChildren(identity, run) : [];
  if (run.isUninterrupted()) {
    await killSurvivors(identity);
    await waitUntil(() => run.isDrained() || !run.isUninterrupted(), CHILD_GRACE_MS);
  }
  kill(-child.pid);
  await killSurvivors(identity);
  await run.closed;
  signal?.throwIfAborted();
  const result = run.result();
  if (result.cause === "exit" && result.status === undefined && child.exitCode !== null) {
    throw cannotStart(result.stderr.trim());
  }
  return { ...result, timeoutSeconds, survivors };
}

async function awaitChildren(identity: RunIdentity, run: RunMonitor): Promise<string[]> {
  const isOver = (): boolean =>
    !run.isUninterrupted() || (run.isDrained() && findSurvivors(identity).length === 0);
  if (await waitUntil(isOver, CHILD_GRACE_MS)) return [];
  const commands = findSurvivors(identity).map(({ command }) => command);
  return commands.length > 0 || run.isDrained() ? commands : ["a process that holds its output open"];
}

/** Repeats, because a survivor may start another before it dies. */
async function killSurvivors(identity: RunIdentity): Promise<void> {
  await waitUntil(() => findSurvivors(identity).map(({ pid }) => kill(pid)).length === 0, CHILD_GRACE_MS);
}

async function waitUntil(condition: () => boolean, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  for (let pause = 1; !condition(); pause = Math.min(pause * 2, POLL_MS)) {
    if (performance.now() > deadline) return false;
    await sleep(pause);
  }
  return true;
}

function cannotStart(reason: string): EnvironmentError {
  return new EnvironmentError(
    `Could not start a command in the checkout: ${reason}`,
    "Check that /bin/sh works. If bubblewrap is at fault, correct `runner.mounts` in the policy.",
  );
}
