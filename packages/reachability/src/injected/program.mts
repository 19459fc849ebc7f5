import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessStart } from "./job.mjs";

const STOP_GRACE_MS = 5000;
/** Time for a launcher such as tsx to exit after its child. Signalling it sooner would change the exit status. */
const LAUNCHER_GRACE_MS = 3000;

export type OnOutput = (stream: "stdout" | "stderr", text: string) => void;

/** The scenario's command, in a process group of its own. */
export abstract class Program {
  stdout = "";
  stderr = "";
  /** Set once it has exited, as a shell would give it. */
  status: number | undefined;
  /** Its output has ended, so nothing that it started is still writing. */
  closed = false;
  protected abstract readonly group: number;

  abstract write(text: string): void;

  /** Waits for it to exit, once it has been given all of its input. */
  abstract finish(): Promise<void>;

  /**
   * Stops it as a service manager would; false when that took SIGKILL. The program's own processes are
   * signalled before their launchers, since tsx kills a child that is slow to answer, as one that is
   * writing its coverage is. The group follows, since npm does not pass a signal on.
   */
  async stop(signal: NodeJS.Signals, dumps: string): Promise<boolean> {
    // A Node launcher may be blocked until its Bun or Deno child ends, so there all are signalled at once.
    const isTogether = readdirSync(dumps).some((name) => name.endsWith(".log"));
    const own = ownProcesses(dumps).filter((pid) => send(pid, isTogether ? 0 : signal));
    if (isTogether && own.length > 0) send(-this.group, signal);
    const haveGone = await until(() => this.closed || !own.some((pid) => send(pid, 0)), STOP_GRACE_MS);
    if (haveGone && own.length > 0) await until(() => this.closed, LAUNCHER_GRACE_MS);
    if (haveGone) send(-this.group, signal);
    const stopped = haveGone && (await until(() => this.closed, STOP_GRACE_MS));
    if (!stopped) send(-this.group, "SIGKILL");
    await until(() => this.status !== undefined);
    return stopped || (haveGone && own.length > 0);
  }
}

/** A program whose input and output are pipes. */
export class PipedProgram extends Program {
  protected readonly group: number;
  private readonly child;

  constructor(line: string, env: NodeJS.ProcessEnv, onOutput: OnOutput) {
    super();
    this.child = spawn("/bin/sh", ["-c", line], { env, detached: true });
    this.group = this.child.pid!;
    killGroupOnExit(this.group);
    this.child.stdin.on("error", () => {});
    for (const name of ["stdout", "stderr"] as const) {
      this.child[name].setEncoding("utf8").on("data", (text: string) => {
        this[name] += text;
        onOutput(name, text);
      });
    }
    this.child.on("exit", (code, signal) => (this.status = code ?? 128 + constants.signals[signal!]));
    this.child.on("close", () => (this.closed = true));
  }

  write(text: string): void {
    this.child.stdin.write(text);
  }

  async finish(): Promise<void> {
    this.child.stdin.end();
    await until(() => this.status !== undefined);
    await until(() => this.closed, 1000);
  }
}

/**
 * At a time limit the gate kills the driver's process group, which the program is not in. So a shell outside
 * both waits for the driver's end of a pipe to close, and then kills the program's group.
 */
export function killGroupOnExit(group: number): void {
  const script = 'read -r _ || kill -s KILL -- "-$1"';
  const { stdin } = spawn("/bin/sh", ["-c", script, "sh", String(group)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  stdin.on("error", () => {});
  // Through /proc the gate finds what the program left running, and reports it. A line calls the shell off.
  if (existsSync("/proc/self")) process.on("exit", () => stdin.write("\n"));
}

/** The Node processes that have not ended yet, leaving out installed tools. */
function ownProcesses(dumps: string): number[] {
  const names = readdirSync(dumps);
  return names.flatMap((name) => {
    const pid = /^start-(\d+)\.json$/.exec(name)?.[1];
    if (pid === undefined || names.includes(`scripts-${pid}-0.json`)) return [];
    const { main } = JSON.parse(readFileSync(join(dumps, name), "utf8") || "{}") as ProcessStart;
    return main === undefined || main.includes("/node_modules/") ? [] : [Number(pid)];
  });
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

export async function until(
  holds: () => boolean | Promise<boolean>,
  limitMs = Infinity,
  pauseMs = 10,
): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  while (!(await holds())) {
    if (performance.now() > deadline) return false;
    await sleep(pauseMs);
  }
  return true;
}
