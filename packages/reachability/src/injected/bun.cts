// Runs in every Bun process and worker of a scenario. Each event is written at once, so no signal loses one.
import fs = require("node:fs");
import path = require("node:path");
import threads = require("node:worker_threads");
import children = require("./children.cjs");
import type { ProbeEvent } from "./job.mjs" with { "resolution-mode": "import" };

interface Options {
  env?: NodeJS.ProcessEnv;
  preload?: string | string[];
}
interface Shell {
  env: (this: unknown, variables?: NodeJS.ProcessEnv) => unknown;
}
type WorkerClass = new (file: unknown, options?: Options) => object;
type OnResolve = (
  filter: { filter: RegExp },
  listener: (it: { path: string; importer: string }) => void,
) => void;

declare const Bun: Record<"spawn" | "spawnSync", (...args: unknown[]) => unknown> & {
  main: string;
  $: Record<"Shell" | "ShellPromise", { prototype: Shell }>;
  plugin(plugin: { name: string; setup(builder: { onResolve: OnResolve }): void }): void;
  resolveSync(specifier: string, directory: string): string;
};

const { dumps, preload, withCoverage } = children;
// The program may replace it with a mock.
const { appendFileSync } = fs;
/** Where an executable that `bun build --compile` made has its scripts. */
const EMBEDDED = "/$bunfs/";
const SCRIPT = /^data:|\.[cm]?[jt]sx?(\?.*)?$/;
const recorded = new Set<string>();

if (dumps) {
  if (threads.isMainThread) {
    record("main", mainScript());
    recordCrash();
  }
  recordProbes();
  recordScripts();
  followChildren();
  followShell();
  followWorkers(globalThis as unknown as { Worker: WorkerClass });
  followWorkers(threads as unknown as { Worker: WorkerClass });
}

function record(...[kind, value]: ProbeEvent): void {
  try {
    appendFileSync(path.join(dumps!, `bun-${process.pid}.log`), `${kind} ${encodeURIComponent(value)}\n`);
  } catch {
    // The program must behave as it would without the gate. The gate reports the missing file later.
  }
}

function recordOnce(kind: "probe" | "script", value: string): void {
  if (recorded.has(value)) return;
  recorded.add(value);
  record(kind, value);
}

/** The preloads of a bunfig.toml have run by now, and their probes wait in a recorder of their own. */
function recordProbes(): void {
  const early = (globalThis as { __fitnessGate?: { seen: Set<string> } }).__fitnessGate;
  for (const id of early?.seen ?? []) recordOnce("probe", id);
  Object.defineProperty(globalThis, "__fitnessGate", { value: (id: string) => recordOnce("probe", id) });
}

function mainScript(): string {
  if (Bun.main.startsWith(EMBEDDED)) return process.execPath;
  return /\/\[(eval|stdin)\]$/.test(Bun.main) ? "" : Bun.main;
}

function recordCrash(): void {
  const onUncaught = (): void => {
    if (process.listenerCount("uncaughtException") === 0) record("uncaught", "");
  };
  // Bun does not tell the monitor of a rejection. A listener would count as handling it, so it is raised again.
  const onRejection = (reason: unknown): void => {
    if (process.listenerCount("unhandledRejection") > 1) return;
    onUncaught();
    process.off("unhandledRejection", onRejection);
    void Promise.reject(reason);
  };
  process.on("uncaughtExceptionMonitor", onUncaught);
  process.on("unhandledRejection", onRejection);
}

/** Probes cannot show a script that the scenario seeded or wrote, so imports are watched. Bun still resolves them. */
function recordScripts(): void {
  let isResolving = false;
  const recordScript = (address: string): void => {
    if (!address.startsWith(EMBEDDED)) recordOnce("script", address);
  };
  const onImport = ({ path: specifier, importer }: { path: string; importer: string }): void => {
    if (isResolving) return;
    recordScript(importer);
    // Packages make most imports, among themselves.
    if (importer.includes("/node_modules/") && !/^(\/|file:|data:)/.test(specifier)) return;
    isResolving = true;
    try {
      const address = Bun.resolveSync(specifier, path.dirname(importer));
      if (SCRIPT.test(address)) recordScript(address);
    } catch {
      // The import fails, or another plug-in resolves it.
    } finally {
      isResolving = false;
    }
  };
  for (const address of Object.keys(require.cache)) if (SCRIPT.test(address)) recordScript(address);
  Bun.plugin({ name: "fitness-gate", setup: (builder) => builder.onResolve({ filter: /./ }, onImport) });
}

/** `node:child_process` calls these too. They take the options first, or after the command. */
function followChildren(): void {
  for (const name of ["spawn", "spawnSync"] as const) {
    const original = Bun[name];
    Bun[name] = (...args) => original(...args.map((it) => withVariables(it as Options | undefined)));
  }
}

/** `env` replaces the environment, of one command or of all. Bun's own `$` has a prototype to itself. */
function followShell(): void {
  const { $ } = Bun;
  for (const shell of new Set([
    Object.getPrototypeOf($) as Shell,
    $.Shell.prototype,
    $.ShellPromise.prototype,
  ])) {
    const { env } = shell;
    shell.env = function (variables) {
      return env.call(this, variables && withCoverage(variables));
    };
  }
}

function withVariables(options: Options | undefined): Options | undefined {
  return options?.env && typeof options.env === "object"
    ? { ...options, env: withCoverage(options.env) }
    : options;
}

/** A worker does not inherit the preload. */
function followWorkers(holder: { Worker: WorkerClass }): void {
  holder.Worker = class Worker extends holder.Worker {
    constructor(file: unknown, options?: Options) {
      super(file, { ...withVariables(options), preload: [preload, options?.preload ?? []].flat() });
    }
  };
}
