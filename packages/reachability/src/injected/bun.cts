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
type WorkerClass = new (file: unknown, options?: Options) => object;
type OnResolve = (
  filter: { filter: RegExp },
  listener: (it: { path: string; importer: string }) => void,
) => void;

declare const Bun: Record<"spawn" | "spawnSync", (...args: unknown[]) => unknown> & {
  main: string;
  plugin(plugin: { name: string; setup(builder: { onResolve: OnResolve }): void }): void;
  resolveSync(specifier: string, directory: string): string;
};

const { dumps, preload, withCoverage } = children;
// The program may replace it with a mock.
const { appendFileSync } = fs;
/** Where an executable that `bun build --compile` made has its scripts. */
const EMBEDDED = "/$bunfs/";
const recorded = new Set<string>();

if (dumps) {
  if (threads.isMainThread) {
    record("main", mainScript());
    recordCrash();
  }
  Object.defineProperty(globalThis, "__fitnessGate", { value: (id: string) => recordOnce("probe", id) });
  recordScripts();
  followChildren();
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
      if (/^data:|\.[cm]?[jt]sx?(\?.*)?$/.test(address)) recordScript(address);
    } catch {
      // The import fails, or another plug-in resolves it.
    } finally {
      isResolving = false;
    }
  };
  Bun.plugin({ name: "fitness-gate", setup: (builder) => void builder.onResolve({ filter: /./ }, onImport) });
}

/** `node:child_process` calls these too. They take the options first, or after the command. */
function followChildren(): void {
  for (const name of ["spawn", "spawnSync"] as const) {
    const original = Bun[name];
    Bun[name] = (...args) => original(...args.map((it) => withVariables(it as Options | undefined)));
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
