// Usage: node bench/self-repair.mjs [statistics|log|pattern]...
// Measures the self-repair tools through their public API, and exits 1 when one misses its bound.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createSelfRepair } from "fitness-gate/self-repair";
import { GATE_IDENTITY, NO_GIT_SETTINGS } from "#core";
import { assertSameLedger, insertCalls, recordCalls } from "./bulk-calls.mjs";
import { median, scaled } from "./timing.mjs";

const parent = mkdtempSync(join(tmpdir(), "fitness-gate-bench-"));
process.on("exit", () => rmSync(parent, { recursive: true, force: true }));

function repository() {
  const cwd = mkdtempSync(join(parent, "repo-"));
  mkdirSync(join(cwd, ".fitness-gate"));
  writeFileSync(
    join(cwd, ".fitness-gate/policy.json"),
    JSON.stringify({ version: 1, ledger: { maxEntries: 1e7 }, selfRepair: { logs: ["agent.log"] } }),
  );
  const env = { ...process.env, ...NO_GIT_SETTINGS, ...GATE_IDENTITY };
  for (const args of ["init --initial-branch=main", "add .", "commit -m Start"])
    execFileSync("git", args.split(" "), { cwd, env });
  return cwd;
}

function report(line, ok) {
  console.log(`${ok ? "ok    " : "MISSED"} ${line}`);
  if (!ok) process.exitCode = 1;
}

const SPAN = 23 * 3_600_000;
const START = Date.now() - SPAN;

/** Calls of 20 tools over the last 23 hours, a tenth of them failed. */
async function withCalls(count, write) {
  const cwd = repository();
  const stateDir = join(cwd, ".git/fitness-gate");
  write(stateDir, count, (n) => ({
    at: START + Math.floor((n * SPAN) / count),
    tool: `tool${n % 20}`,
    input: n,
    status: n % 10 ? "ok" : "error",
    durationMs: n % 100,
  }));
  return { count, stateDir, times: [], ...(await createSelfRepair({ cwd })) };
}

const BENCHES = {
  async statistics() {
    const recorded = await withCalls(scaled(10_000), recordCalls);
    assertSameLedger(recorded.stateDir, (await withCalls(recorded.count, insertCalls)).stateDir);
    const sizes = [recorded, await withCalls(scaled(1_000_000), insertCalls)];
    for (let round = 1; round <= 51; round++) {
      for (const { call, count, times } of sizes) {
        const started = performance.now();
        const { text } = await call("tool_audit", { action: "stats", since: "24h" });
        times.push(performance.now() - started);
        if (!text.includes(`calls ${count + round - 1}, failed ${count / 10},`)) throw new Error(text);
      }
    }
    const [small, large] = sizes.map(({ times }) => median(times));
    const ratio = large / small;
    report(
      `statistics: ${small.toFixed(2)} ms for ${sizes[0].count} calls, ${large.toFixed(2)} ms for ${sizes[1].count} (${ratio.toFixed(2)} times)`,
      ratio < 20,
    );
    for (const input of [
      { action: "recent", tool: "tool7" },
      { action: "errors" },
      { action: "errors", tool: "tool7" },
      { action: "recent", since: "1s" },
    ]) {
      const started = performance.now();
      const { isError } = await sizes[1].call("tool_audit", input);
      report(
        `${Object.values(input).join(" ")}, of ${sizes[1].count} calls: ${Math.round(performance.now() - started)} ms`,
        !isError,
      );
    }
  },

  log() {
    const cwd = repository();
    const path = join(cwd, "agent.log");
    const line = (n) =>
      `${JSON.stringify({ time: new Date(n).toISOString(), level: "info", message: "tool called", n })}\n`;
    const block = Array.from({ length: 10_000 }, (_, n) => line(n)).join("");
    writeFileSync(path, "ERROR needle\n");
    while (statSync(path).size < scaled(2 ** 30)) appendFileSync(path, block);
    const script = `import { createSelfRepair } from "fitness-gate/self-repair";
      const { call } = await createSelfRepair({ cwd: process.argv[1] });
      const { text } = await call("log_viewer", JSON.parse(process.argv[2]));
      console.log(JSON.stringify({ text, kilobytes: process.resourceUsage().maxRSS, ms: performance.now() }));`;
    const cases = [
      [{ action: "search", pattern: "needle" }, "agent.log:1: ERROR needle"],
      [{ action: "search", pattern: "ne+dle" }, "agent.log:1: ERROR needle"],
      [{ action: "search", pattern: "tool called" }, '"n":9999'],
      [{ action: "errors" }, "agent.log:1: ERROR needle"],
      [{ action: "tail" }, '"n":9999'],
    ];
    for (const [input, expected] of cases) {
      const args = ["--input-type=module", "-e", script, cwd, JSON.stringify(input)];
      const { text, kilobytes, ms } = JSON.parse(
        execFileSync(process.execPath, args, { cwd: new URL("..", import.meta.url) }),
      );
      const megabytes = Math.round((kilobytes * 1024) / 1e6);
      report(
        `${statSync(path).size >> 20} MiB log, ${Object.values(input).join(" ")}: ${(ms / 1000).toFixed(1)} s, peak ${megabytes} MB`,
        text.includes(expected) && megabytes < 150,
      );
    }
  },

  async pattern() {
    const cwd = repository();
    writeFileSync(join(cwd, "agent.log"), `${"a".repeat(100)}!\n`);
    const { call } = await createSelfRepair({ cwd });
    const delay = monitorEventLoopDelay();
    delay.enable();
    const started = performance.now();
    const { text } = await call("log_viewer", { action: "search", pattern: "^(a+)+$" });
    const [ms, stall] = [performance.now() - started, delay.max / 1e6].map(Math.round);
    report(
      `^(a+)+$: refused after ${ms} ms; the harness stalled ${stall} ms at most`,
      text.includes("timed out") && stall < 1000,
    );
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES);
for (const name of names) await BENCHES[name]();
