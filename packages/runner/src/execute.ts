import { spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { GateError, LIMITS, listSome } from "#core";
import { findSurvivors, kill, startTimeOf, type Trail } from "./processes.js";

export interface Command {
  /** A line for `sh`. */
  line: string;
  env?: Readonly<Record<string, string>>;
  input?: string;
  timeoutSeconds?: number;
  /** Further paths that it may read when confined. */
  readable?: readonly string[];
  /** Give background processes a moment to end by themselves, and report those that do not. */
  awaitChildren?: boolean;
}

export interface Ending {
  /** `exit`: it ended by itself. The others name the limit that stopped it. */
  cause: "exit" | "time" | "output";
  /** As a shell gives it, so 128 + n after signal n. */
  status: number | undefined;
  stdout: string;
  stderr: string;
  timeoutSeconds: number;
  /** Processes that outlived it, and were killed. */
  survivors: string[];
}

/** Marks every process of a run. */
const RUN_VARIABLE = "FITNESS_GATE_RUN";

const CHILD_GRACE_MS = 2000;
const POLL_MS = 15;

/**
 * Runs "$3" in "$2", marked with "$1". Descriptor 3 leads to the gate, and carries the exit status, then
 * a second line once all output is through. When it closes, even by the gate's death, the group is killed.
 * Each `cat` turns one of Node's sockets into a pipe, on which /dev/stdin and /dev/stderr work.
 */
const WARDEN = `
(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
{ { cat | (cd "$2" && ${RUN_VARIABLE}="$1" exec /bin/sh -c "$3") 3>&- 4>&-; echo $? >&3; } 2>&1 >&4 | cat >&2; } 4>&1 | cat
echo >&3
wait`;

export interface Launch extends Command {
  cwd: string;
  timeoutSeconds: number;
  /** The program and arguments that confine it. */
  prefix: readonly string[];
  signal: AbortSignal | undefined;
}

/** Runs untrusted code with exactly the given environment. Nothing of it is alive once this settles. */
export async function execute(launch: Launch): Promise<Ending> {
  const { line, cwd, env, input, timeoutSeconds, prefix, signal } = launch;
  signal?.throwIfAborted();
  const id = randomUUID();
  const [program, ...args] = [...prefix, "/bin/sh", "-c", WARDEN, "sh", id, cwd, line];
  const child = spawn(program, args, {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const run = watch(child, timeoutSeconds, signal);
  if (child.pid === undefined) throw cannotStart(String(await run.closed));
  const trail = { mark: `${RUN_VARIABLE}=${id}`, directory: cwd, since: startTimeOf(child.pid) };
  child.stdin.on("error", () => {}).end(input);

  await run.ended;
  const survivors = launch.awaitChildren && run.isQuiet() ? await awaitChildren(trail, run) : [];
  if (run.isQuiet()) {
    await killSurvivors(trail);
    await waitUntil(() => run.isDrained() || !run.isQuiet(), CHILD_GRACE_MS);
  }
  kill(-child.pid);
  await killSurvivors(trail);
  await run.closed;
  signal?.throwIfAborted();
  const result = run.result();
  if (result.cause === "exit" && result.status === undefined && child.exitCode !== null) {
    throw cannotStart(result.stderr.trim());
  }
  return { ...result, timeoutSeconds, survivors };
}

interface Watch {
  /** The command has exited, passed a limit or been interrupted. */
  ended: Promise<void>;
  closed: Promise<unknown>;
  /** No limit has been passed, and nobody has interrupted. */
  isQuiet(): boolean;
  isDrained(): boolean;
  result(): Pick<Ending, "cause" | "status" | "stdout" | "stderr">;
}

function watch(child: ChildProcess, timeoutSeconds: number, signal: AbortSignal | undefined): Watch {
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let cause: Ending["cause"] = "exit";
  let size = 0;
  let said = "";
  let end!: () => void;
  const ended = new Promise<void>((done) => (end = done));
  const stop = (limit: Ending["cause"]): void => {
    if (cause === "exit") cause = limit;
    end();
  };
  const timer = setTimeout(stop, timeoutSeconds * 1000, "time");
  signal?.addEventListener("abort", end);
  void ended.then(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
  });
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > LIMITS.scenarioOutput.most) stop("output");
      else output[name].push(chunk);
    });
  }
  (child.stdio[3] as Readable | undefined)?.on("error", end).on("data", (chunk: Buffer) => {
    said += chunk.toString();
    end();
  });
  const closed = new Promise((done) => child.on("close", done).on("error", done)).finally(end);
  const isGone = (): boolean => child.exitCode !== null || child.signalCode !== null;
  child.on("exit", end);
  return {
    ended,
    closed,
    isQuiet: () => cause === "exit" && !signal?.aborted,
    isDrained: () => said.endsWith("\n\n") || isGone(),
    result: () => ({
      cause,
      status: /^\d/.test(said) ? Number.parseInt(said) : undefined,
      stdout: Buffer.concat(output.stdout).toString(),
      stderr: Buffer.concat(output.stderr).toString(),
    }),
  };
}

async function awaitChildren(trail: Trail, run: Watch): Promise<string[]> {
  const isOver = (): boolean => !run.isQuiet() || (run.isDrained() && findSurvivors(trail).length === 0);
  if (await waitUntil(isOver, CHILD_GRACE_MS)) return [];
  const commands = findSurvivors(trail).map(({ command }) => command);
  return commands.length > 0 || run.isDrained() ? commands : ["a process that holds its output open"];
}

/** Repeats, because a survivor may start another before it dies. */
async function killSurvivors(trail: Trail): Promise<void> {
  await waitUntil(() => findSurvivors(trail).map(({ pid }) => kill(pid)).length === 0, CHILD_GRACE_MS);
}

async function waitUntil(holds: () => boolean, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  for (let pause = 1; !holds(); pause = Math.min(pause * 2, POLL_MS)) {
    if (performance.now() > deadline) return false;
    await sleep(pause);
  }
  return true;
}

function cannotStart(reason: string): GateError {
  return new GateError(
    `Could not start a command in the checkout: ${reason}`,
    "Check that /bin/sh works. If bubblewrap is at fault, correct `runner.mounts` in the policy.",
  );
}

/** What went wrong, as the rest of a sentence about the command; `undefined` when nothing did. */
export function describeEnding(ending: Ending, expectedStatus = 0): string | undefined {
  const { cause, status, survivors, timeoutSeconds } = ending;
  if (cause === "time") return `was stopped at its time limit of ${timeoutSeconds} s`;
  if (cause === "output") {
    return `was stopped because its output passed the scenarioOutput limit of ${LIMITS.scenarioOutput.most} bytes`;
  }
  if (status === undefined) return "was killed";
  if (status !== expectedStatus) {
    const signal = status > 128 && status < 160 ? ` (signal ${status - 128})` : "";
    return `exited with status ${status}${signal}${expectedStatus === 0 ? "" : `, not ${expectedStatus}`}`;
  }
  return survivors.length > 0
    ? `left a process running, which was killed: ${listSome(survivors)}`
    : undefined;
}

/** The end of some output, short enough for a finding. */
export function lastLines(output: string, most = 30): string {
  const lines = stripVTControlCharacters(output.slice(-4000)).trimEnd().split("\n");
  return lines.slice(-most).join("\n");
}
