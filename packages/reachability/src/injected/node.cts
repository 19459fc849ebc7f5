// Runs in every Node process and worker of a scenario, so that none of them loses its coverage.
import fs = require("node:fs");
import type inspector = require("node:inspector");
import Module = require("node:module");
import path = require("node:path");
import urls = require("node:url");
import vm = require("node:vm");
import threads = require("node:worker_threads");
import children = require("./children.cjs");
import type { CompiledScripts, KeepCounts, ProcessStart } from "./job.mjs" with {
  "resolution-mode": "import",
};

const { dumps, followChildren, withCoverage } = children;
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };
// The program may replace these with mocks or restrict them.
const { readFileSync, writeFileSync } = fs;
const keepsLinks =
  process.env.NODE_PRESERVE_SYMLINKS !== undefined ||
  [...process.execArgv, process.env.NODE_OPTIONS].join(" ").includes("--preserve-symlinks");
const keepsCounts = !dumps || fs.existsSync(path.join(dumps, "keep-counts" satisfies KeepCounts));
const profiler = keepsCounts ? undefined : stopCounting();
const scripts: CompiledScripts = {};
/** The texts that a loader such as jiti compiled, by the file name that it gave them. */
const evaluated = new Map<string, string>();
let taken = 0;

if (dumps) {
  followChildren();
  keepEvaluatedTexts();
  followWorkers();
  process.on("exit", saveScripts);
  if (threads.isMainThread) {
    keepCoverageOnSignals();
    recordStart();
    if (!keepsCounts) skipSourceMaps(dumps);
  }
}

/**
 * While the variable is set, Node reads the source map of each module into its dump, and the gate has no use
 * for those. Node has already taken the directory from it. A child that a native addon starts, unseen by
 * `followChildren`, finds the directory under the other name.
 */
function skipSourceMaps(directory: string): void {
  process.env.FITNESS_GATE_COVERAGE = directory;
  delete process.env.NODE_V8_COVERAGE;
}

function recordStart(): void {
  const [name, main] = [`start-${process.pid}.json`, mainScript()];
  save(name, { main } satisfies ProcessStart);
  process.on("uncaughtExceptionMonitor", () => {
    const isCaught =
      process.listenerCount("uncaughtException") > 0 || process.hasUncaughtExceptionCaptureCallback();
    if (!isCaught) save(name, { main, crashed: true } satisfies ProcessStart);
  });
}

function save(name: string, value: unknown): void {
  try {
    writeFileSync(path.join(dumps!, name), JSON.stringify(value));
  } catch {
    // The program must behave as it would without the gate. The gate reports the missing file later.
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

function connect(): inspector.Session | undefined {
  try {
    const session = new (require("node:inspector") as typeof inspector).Session();
    session.connect();
    return session;
  } catch {
    // The parent process of `node --test` has no inspector.
    return undefined;
  }
}

/**
 * Node has V8 count every block, which slows busy code several times over. Whether a function ran is
 * all that matters here. The mode belongs to the thread, so Node still writes the dump. The session
 * stays open, since closing it would end the mode.
 */
function stopCounting(): inspector.Session | undefined {
  const session = connect();
  session?.post("Profiler.enable");
  session?.post("Profiler.startPreciseCoverage", { callCount: false, detailed: false });
  return session;
}

/** Saves the text that V8 compiled. Its offsets refer to that text, which a loader such as tsx has transformed. */
function saveScripts(): void {
  if (!readFromFiles()) readFromDebugger();
  save(`scripts-${process.pid}-${threads.threadId}.json`, scripts);
}

function isOwn(url: string): boolean {
  return /^(\/|file:|data:)/.test(url) && !url.includes("/node_modules/");
}

/** This spares `readFromDebugger`, which takes as long as a large program takes to start. */
function keepEvaluatedTexts(): void {
  const { runInThisContext } = vm;
  vm.runInThisContext = (text, options) => {
    const file = typeof options === "string" ? options : options?.filename;
    if (file !== undefined && isOwn(file)) evaluated.set(file, text);
    return runInThisContext(text, options);
  };
}

/** False unless every script is as long as its file or its evaluated text, which shows that no loader rewrote it. */
function readFromFiles(): boolean {
  let result: inspector.Profiler.ScriptCoverage[] | undefined;
  // On the session's own thread, each answer comes before `post` returns.
  profiler?.post(
    "Profiler.takePreciseCoverage",
    (error, answer) => (result = error ? undefined : answer.result),
  );
  if (!result) return false;
  // Taking coverage resets V8's counters, so Node's own dump will lack this part.
  save(`coverage-${process.pid}-taken${++taken}-${threads.threadId}.json`, {
    result: result.map(withoutInstalledFunctions),
  });
  return result.every(({ scriptId, url, functions: [first] }) => {
    if (!isOwn(url) || scriptId in scripts) return true;
    try {
      const file = url.startsWith("file:") ? urls.fileURLToPath(url) : url;
      if (path.dirname(file) === __dirname) return true;
      const text = evaluated.get(file) ?? readFileSync(file, "utf8");
      const whole = first?.ranges[0];
      if (whole?.startOffset !== 0 || whole.endOffset !== text.length) return false;
      scripts[scriptId] = { url, text };
      return true;
    } catch {
      return false;
    }
  });
}

/** Packages make up most of a dump, and the gate asks only which of them were loaded. */
function withoutInstalledFunctions(
  script: inspector.Profiler.ScriptCoverage,
): inspector.Profiler.ScriptCoverage {
  // Where Node leaves links unresolved, a path through node_modules may lead back to a workspace.
  return isOwn(script.url) || keepsLinks ? script : { ...script, functions: [] };
}

/** Slow, since the debugger first hashes every script, those of dependencies too. */
function readFromDebugger(): void {
  const session = connect();
  if (!session) return;
  session.on("Debugger.scriptParsed", ({ params: { url, scriptId } }) => {
    if (isOwn(url)) scripts[scriptId] = { url, text: "" };
  });
  session.post("Debugger.enable");
  for (const [scriptId, script] of Object.entries(scripts)) {
    session.post("Debugger.getScriptSource", { scriptId }, (error, answer) => {
      if (error) delete scripts[scriptId];
      else script.text = answer.scriptSource;
    });
  }
  session.disconnect();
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

function followWorkers(): void {
  (threads as { Worker: unknown }).Worker = class Worker extends threads.Worker {
    constructor(file: string | URL, options: threads.WorkerOptions = {}) {
      const { env } = options;
      // A worker that is terminated saves no text, so there the source maps are needed.
      process.env.NODE_V8_COVERAGE = dumps;
      super(file, env && typeof env === "object" ? { ...options, env: withCoverage(env) } : options);
    }
  };
  Module.syncBuiltinESMExports();
}
