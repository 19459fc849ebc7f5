// Loaded into every Node process and worker of a scenario, so that none of them loses its coverage.
import childProcess = require("node:child_process");
import fs = require("node:fs");
import Module = require("node:module");
import path = require("node:path");
import threads = require("node:worker_threads");
import type { CompiledScripts, ProcessStart } from "./job.mjs" with { "resolution-mode": "import" };

const dumps = process.env.NODE_V8_COVERAGE;
const mark = process.env.FITNESS_GATE_RUN;
const ownOption = `--require ${JSON.stringify(__filename)}`;
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };
// The program may replace these with mocks or restrict them.
const { writeFileSync } = fs;

if (dumps) {
  followChildren();
  followWorkers();
  process.on("exit", saveScripts);
  if (threads.isMainThread) {
    keepCoverageOnSignals();
    save(`start-${process.pid}.json`, { main: mainScript() } satisfies ProcessStart);
  }
}

function save(name: string, value: unknown): void {
  try {
    writeFileSync(path.join(dumps!, name), JSON.stringify(value));
  } catch {
    // The program must behave as it would without the gate, which notices what is missing.
  }
}

function mainScript(): string | undefined {
  // With `--test` and `--watch`, a child runs the script.
  const runsOther = process.execArgv.some((it) =>
    /^(-e|-p|-pe|--(eval|print|test|watch|watch-path))(=|$)/.test(it),
  );
  const [, script] = process.argv;
  if (runsOther || script === undefined || script === "-") return undefined;
  try {
    return require.resolve(path.resolve(script));
  } catch {
    return path.resolve(script);
  }
}

/** Loaders compile other text than the file holds, and only that text explains V8's offsets. */
function saveScripts(): void {
  const scripts: CompiledScripts = {};
  const session = new (require("node:inspector") as typeof import("node:inspector")).Session();
  try {
    session.connect();
  } catch {
    // The parent process of `node --test` has no inspector.
    return;
  }
  session.on("Debugger.scriptParsed", ({ params: { url, scriptId } }) => {
    if (url !== "" && !url.startsWith("node:") && !url.includes("/node_modules/"))
      scripts[scriptId] = { url, text: "" };
  });
  // On the session's own thread, each answer comes before `post` returns.
  session.post("Debugger.enable");
  for (const [scriptId, script] of Object.entries(scripts)) {
    session.post("Debugger.getScriptSource", { scriptId }, (error, answer) => {
      if (error) delete scripts[scriptId];
      else script.text = answer.scriptSource;
    });
  }
  session.disconnect();
  save(`scripts-${process.pid}-${threads.threadId}.json`, scripts);
}

/** A signal's default action writes no coverage, and raising it again would lose that of live workers. */
function keepCoverageOnSignals(): void {
  for (const [name, number] of Object.entries(SIGNALS)) {
    process.prependOnceListener(name as NodeJS.Signals, () => {
      if (process.listenerCount(name) === 0) process.exit(128 + number);
      saveScripts();
      (require("node:v8") as typeof import("node:v8")).takeCoverage();
    });
  }
}

function withCoverage(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const options = env.NODE_OPTIONS ?? "";
  const NODE_OPTIONS = options.includes(ownOption) ? options : `${ownOption} ${options}`.trim();
  return { ...env, NODE_OPTIONS, NODE_V8_COVERAGE: dumps, FITNESS_GATE_RUN: mark };
}

/** A child that is given its own `env` would otherwise start without this file. */
function followChildren(): void {
  type Spawn = (this: unknown, options: { envPairs?: string[] }) => unknown;
  const prototype = childProcess.ChildProcess.prototype as unknown as { spawn: Spawn };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const pairs = (options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2) as [string, string]);
    const env = Object.entries(withCoverage(Object.fromEntries(pairs)));
    return spawn.call(this, { ...options, envPairs: env.map((pair) => pair.join("=")) });
  };
  const synchronous = childProcess as unknown as Record<string, (...args: unknown[]) => unknown>;
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    const original = synchronous[name]!;
    synchronous[name] = (...args) => {
      const at = args.findIndex((it) => typeof it === "object" && it !== null && !Array.isArray(it));
      const options = args[at] as { env?: NodeJS.ProcessEnv } | undefined;
      const patched = { ...options, env: withCoverage(options?.env ?? process.env) };
      return original(...(at === -1 ? [...args.filter(Boolean), patched] : args.with(at, patched)));
    };
  }
}

function followWorkers(): void {
  (threads as { Worker: unknown }).Worker = class Worker extends threads.Worker {
    constructor(file: string | URL, options: threads.WorkerOptions = {}) {
      const { env } = options;
      super(file, env && typeof env === "object" ? { ...options, env: withCoverage(env) } : options);
    }
  };
  Module.syncBuiltinESMExports();
}
