import { join } from "node:path";
import { recordTask } from "fitness-gate/evolution";
import { Ledger, recordCall, recordResult } from "#ledger";
import { governedRepo } from "../support/index.js";

export const [MINUTE, DAY] = [60_000, 86_400_000];

/** The load of the machine that runs the tests must not decide them. */
export const ANY_MACHINE = { minFreeMemoryMb: 0, maxLoadPerCpu: 1e6 };

/** A governed repository with main checked out, and a clock that moves only when told to. */
export function project({ reflection, ...evolution } = {}, policy = {}, files = {}) {
  const settings = { ...evolution, reflection: { ...ANY_MACHINE, ...reflection } };
  const repo = governedRepo(files, { ...policy, evolution: settings });
  repo.git("checkout", "--quiet", "main");
  let now = Date.now();
  const options = { cwd: repo.dir, clock: () => now };
  const stateDir = join(repo.dir, ".git/fitness-gate");
  const ledger = new Ledger(stateDir, options);
  let trees = 0;
  return {
    ...repo,
    options,
    stateDir,
    ledger,
    wait: (milliseconds) => void (now += milliseconds),
    task: (input, tools = ["shell"], success = true) =>
      recordTask({ ...options, input, tools, success, rounds: 2 }),
    /** Ends the task whose calls carry this id. */
    endTask: (task, input, success = true) => recordTask({ ...options, input, task, success, rounds: 2 }),
    call(tool, input, error, task) {
      const call = recordCall(ledger, { tool, input, task });
      recordResult(ledger, call, { status: error ? "error" : "ok", durationMs: 1, error });
    },
    /** A verdict on a tree of its own. Each cause is "check rule". */
    verdict(causes = [], { skipped = [], tree = `tree-${trees++}` } = {}) {
      const findings = causes.map((cause) => {
        const [check, rule] = cause.split(" ");
        return { check, rule, severity: "reject", file: "a.js", message: `It broke ${rule}.` };
      });
      const checks = ["kernel", "patch", "orphans", "reachability", "tests"].map((name) => {
        const failed = findings.some(({ check }) => check === name);
        return { name, status: failed ? "failed" : skipped.includes(name) ? "skipped" : "passed" };
      });
      const status = causes.length > 0 ? "reject" : "approve";
      ledger.append({ kind: "verdict", subject: tree, status, data: { checks, findings } });
    },
    /** Commits to main, with the entry that `land` leaves. */
    landed(changes, reason) {
      const base = repo.git("rev-parse", "HEAD");
      const subject = repo.commit(changes, { message: reason });
      ledger.append({ kind: "landing", subject, reason, status: "landed", data: { base }, durable: true });
    },
    json: async (...args) => (await repo.cli([...args, "--format", "json"])).json,
  };
}
