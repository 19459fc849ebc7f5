import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { EncodedSourceMap } from "@jridgewell/trace-mapping";
import { EnvironmentError, groupBy } from "#core";
import type { CompiledScripts, ProcessStart } from "../injected/job.mjs";
import { readInside } from "../scenario/files.js";

export interface V8Script {
  scriptId: string;
  url: string;
  functions: { functionName: string; ranges: { startOffset: number; endOffset: number; count: number }[] }[];
}

export interface CachedMap {
  lineLengths?: number[];
  data?: EncodedSourceMap | null;
}

/** A file that V8 or the preload wrote under `NODE_V8_COVERAGE`. */
interface Dump {
  result: V8Script[];
  "source-map-cache"?: Record<string, CachedMap>;
}

/** One script, as one thread of a process reported it. */
export interface LoadedScript extends V8Script {
  /** The text that V8 compiled. A worker that was terminated leaves none. */
  text: string | undefined;
  /** What Node kept of its source map. */
  cachedMap: CachedMap | undefined;
}

export interface NodeProcess extends ProcessStart {
  /** False when it was killed before it could write its coverage. */
  hasDump: boolean;
  /** The addresses of what it compiled, without installed packages. */
  urls: string[];
  /** Its dumps, which can be large, so they are read on demand. */
  read(): { scripts: LoadedScript[]; buffers: Buffer[] };
}

/** A coverage file is cut short, or is not what a runtime writes. What is left would make code seem not to have run. */
export class DamagedCoverage extends EnvironmentError {
  constructor(name: string) {
    super(
      `A scenario left the coverage file ${name} cut short or damaged, so what it ran is not known.`,
      "Check that the temporary directory (TMPDIR) has free space, and that the program kills no process with SIGKILL as it exits. Then try again.",
    );
  }
}

/**
 * The Node processes that ran with the preload. A dump that no start record explains is not counted.
 * Both this and `read` throw `DamagedCoverage`.
 */
export function readProcesses(directory: string): NodeProcess[] {
  const names = listNames(directory);
  const readBytes = (name: string): Buffer => readInside(directory, join(directory, name)) ?? Buffer.alloc(0);
  return names.flatMap((name) => {
    const pid = /^start-(\d+)\.json$/.exec(name)?.[1];
    if (pid === undefined) return [];
    const { main, crashed } = parse<ProcessStart>(name, readBytes(name));
    const files = names.filter((it) => it.startsWith(`coverage-${pid}-`));
    const compiled = new Map(
      names
        .filter((it) => it.startsWith(`scripts-${pid}-`))
        .map((it) => [threadOf(it), parse<CompiledScripts>(it, readBytes(it))]),
    );
    return {
      main,
      crashed,
      hasDump: files.some((it) => threadOf(it) === "0"),
      urls: [...compiled.values()].flatMap((scripts) => Object.values(scripts).map(({ url }) => url)),
      read() {
        const buffers = files.map(readBytes);
        const dumps = buffers.map((json, at) => ({
          ...parseDump(files[at]!, json),
          thread: threadOf(files[at]!),
        }));
        const scripts = [...groupBy(dumps, ({ thread }) => thread)].flatMap(([thread, ofThread]) =>
          scriptsOf(ofThread, compiled.get(thread)),
        );
        return { buffers, scripts };
      },
    };
  });
}

/** The scripts in one thread's dumps. Only the dumps that Node writes hold source maps, so all share those. */
function scriptsOf(dumps: readonly Dump[], compiled: CompiledScripts = {}): LoadedScript[] {
  return dumps
    .flatMap(({ result }) => result)
    .filter(({ url }) => url && !url.startsWith("node:"))
    .map((script) => ({
      ...script,
      text: compiled[script.scriptId]?.text,
      cachedMap: dumps.map((dump) => dump["source-map-cache"]?.[script.url]).find(Boolean),
    }));
}

function threadOf(name: string): string | undefined {
  return /-(\d+)\.json$/.exec(name)?.[1];
}

export function listNames(directory: string): string[] {
  try {
    return readdirSync(directory).sort();
  } catch {
    return [];
  }
}

function parseDump(name: string, json: Buffer): Dump {
  const dump = parse<Dump>(name, json);
  const isScript = (it: V8Script | null): boolean => Array.isArray(it?.functions);
  if (!Array.isArray(dump.result) || !dump.result.every(isScript)) throw new DamagedCoverage(name);
  return dump;
}

function parse<T extends object>(name: string, json: Buffer): T {
  try {
    return { ...(JSON.parse(json.toString()) as T) };
  } catch {
    throw new DamagedCoverage(name);
  }
}
