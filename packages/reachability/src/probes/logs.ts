import { join } from "node:path";
import { groupBy } from "#core";
import { DamagedCoverage, listNames } from "../coverage/dumps.js";
import type { ProbeEvent } from "../injected/job.mjs";
import { readInside } from "../scenario/files.js";

export type ProbedRuntime = "Bun" | "Deno";

/** What one Bun or Deno process recorded, with its workers. */
export interface ProbedProcess {
  runtime: ProbedRuntime;
  /** One of its files, for a message. */
  log: string;
  main: string | undefined;
  /** The paths or addresses of its scripts, roughly in the order of loading. */
  scripts: string[];
  /** The ids of the probes that fired. */
  fired: string[];
  crashed: boolean;
}

/** V8 writes one for each thread, and puts a prefix before the name that it was given. */
const DENO_LOG = /deno-(\d+)-(\d+)\.log$/;
const BUN_LOG = /^bun-\d+\.log$/;

/** Those that ran a script, which `bun run` and `deno task` leave to a child. Throws `DamagedCoverage`. */
export function readProbedProcesses(directory: string): ProbedProcess[] {
  const names = listNames(directory);
  const linesOf = (name: string): string[] => {
    const lines = (readInside(directory, join(directory, name))?.toString("latin1") ?? "").split("\n");
    if (lines.pop() !== "" || lines.length === 0) throw new DamagedCoverage(name);
    return lines;
  };
  const onBun = names
    .filter((name) => BUN_LOG.test(name))
    .map((name) => {
      const events = linesOf(name).map((line) => parseEvent(name, line));
      if (events[0]![0] !== "main") throw new DamagedCoverage(name);
      return processOf("Bun", name, events);
    });
  const timeOf = (name: string): number => Number(DENO_LOG.exec(name)![2]);
  const denoLogs = names.filter((name) => DENO_LOG.test(name)).sort((a, b) => timeOf(a) - timeOf(b));
  const onDeno = [...groupBy(denoLogs, (name) => DENO_LOG.exec(name)![1]).values()].flatMap((logs) => {
    const events = logs.flatMap((name) => eventsInV8Log(name, linesOf(name)));
    // A command that replaces NODE_OPTIONS drops the preload. V8 compiles the main module first.
    const [, first] = events.find(([kind, value]) => kind === "script" && value.startsWith("file:")) ?? [];
    if (first !== undefined) events.push(["main", first]);
    return events.some(([kind]) => kind === "main") ? processOf("Deno", logs[0]!, events) : [];
  });
  return [...onBun, ...onDeno];
}

function processOf(runtime: ProbedRuntime, log: string, events: readonly ProbeEvent[]): ProbedProcess {
  const valuesOf = (wanted: ProbeEvent[0]): string[] =>
    events.flatMap(([kind, value]) => (kind === wanted ? value : []));
  const [main] = valuesOf("main");
  return {
    runtime,
    log,
    main: main === "" || main?.includes("/$deno$") ? undefined : main,
    scripts: valuesOf("script"),
    fired: valuesOf("probe"),
    crashed: events.findLast(([kind]) => kind === "uncaught" || kind === "survived")?.[0] === "uncaught",
  };
}

function parseEvent(log: string, line: string): ProbeEvent {
  const [, kind, value] = /^(main|script|probe|uncaught|survived) ([!-~]*)$/.exec(line) ?? [];
  try {
    if (value !== undefined) return [kind, decodeURIComponent(value)] as ProbeEvent;
  } catch {
    // It is damaged, like a line of any other form.
  }
  throw new DamagedCoverage(log);
}

/** Each script that V8 compiles gives the line `script-details,ID,NAME,...`. */
function eventsInV8Log(log: string, lines: readonly string[]): ProbeEvent[] {
  if (!lines[0]!.startsWith("v8-version,")) throw new DamagedCoverage(log);
  return lines.flatMap((line): ProbeEvent[] => {
    if (!line.startsWith("script-details,")) return [];
    const name = (line.split(",")[2] ?? "").replace(
      /\\(?:x(\w\w)|u(\w{4}))/g,
      (_, byte?: string, unit?: string) => String.fromCharCode(parseInt(byte ?? unit!, 16)),
    );
    const event = /^fitness-gate:(.*)/.exec(name)?.[1];
    return [event === undefined ? ["script", name] : parseEvent(log, event)];
  });
}
