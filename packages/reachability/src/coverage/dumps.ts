import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { EncodedSourceMap } from "@jridgewell/trace-mapping";
import type { CompiledScripts, ProcessStart } from "../inside/job.mjs";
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

/** One script, as one thread of a process reported it. */
export interface LoadedScript extends V8Script {
  /** The text that V8 compiled. A worker that was terminated leaves none. */
  text: string | undefined;
  /** What Node kept of its source map. */
  cached(): CachedMap | undefined;
}

export interface NodeProcess extends ProcessStart {
  /** False when it was killed before it could write its coverage. */
  hasDump: boolean;
  /** The addresses of what it compiled, without installed packages. */
  urls: string[];
  /** Its dumps, which can be large, so they are read on demand. */
  read(): { scripts: LoadedScript[]; buffers: Buffer[] };
}

/** The Node processes that ran with the preload. A dump that no start record explains is not counted. */
export function readProcesses(directory: string): NodeProcess[] {
  const names = listNames(directory);
  const readJson = <T>(name: string): T | undefined => parse<T>(readInside(directory, join(directory, name)));
  return names.flatMap((name) => {
    const pid = /^start-(\d+)\.json$/.exec(name)?.[1];
    const start = pid === undefined ? undefined : readJson<ProcessStart>(name);
    if (!start) return [];
    const files = names.filter((it) => it.startsWith(`coverage-${pid}-`));
    const compiled = new Map(
      names
        .filter((it) => it.startsWith(`scripts-${pid}-`))
        .map((it) => [threadOf(it), readJson<CompiledScripts>(it) ?? {}]),
    );
    return {
      main: start.main,
      hasDump: files.some((it) => threadOf(it) === "0"),
      urls: [...compiled.values()].flatMap((scripts) => Object.values(scripts).map(({ url }) => url)),
      read() {
        const buffers = files.map((it) => readInside(directory, join(directory, it)) ?? Buffer.alloc(0));
        const maps = buffers.map(mapsOf);
        const scripts = buffers.flatMap((dump, at) => {
          const thread = threadOf(files[at]!);
          // What the preload took has no maps of its own.
          const cached: Maps = (url) =>
            maps.flatMap((it, other) => (threadOf(files[other]!) === thread ? (it(url) ?? []) : []))[0];
          return scriptsOf(dump, cached, compiled.get(thread));
        });
        return { buffers, scripts };
      },
    };
  });
}

const CACHE_KEY = ',"source-map-cache":';
/** Inside a JSON string its quotes would be escaped, so it marks nothing but the start of a script. */
const SCRIPT_KEY = '{"scriptId":';

type Maps = (url: string) => CachedMap | undefined;

function mapsOf(dump: Buffer): Maps {
  let cache: Record<string, CachedMap> | undefined;
  return (url) => {
    const cut = cache ? -1 : dump.indexOf(CACHE_KEY);
    if (cut !== -1) cache = parse(dump.subarray(cut + CACHE_KEY.length, dump.lastIndexOf("}")));
    return (cache ??= {})[url];
  };
}

/** The functions and source maps of dependencies are most of a dump, so each is parsed only on demand. */
function scriptsOf(dump: Buffer, cached: Maps, compiled: CompiledScripts = {}): LoadedScript[] {
  const scripts: LoadedScript[] = [];
  const end = dump.lastIndexOf("]", dump.indexOf(CACHE_KEY));
  for (let at = dump.indexOf(SCRIPT_KEY), next; at !== -1; at = next) {
    next = dump.indexOf(SCRIPT_KEY, at + 1);
    const json = dump.subarray(at, next === -1 ? end : next - 1);
    const head = parse<V8Script>(`${json.toString("utf8", 0, json.indexOf(',"functions":'))}}`);
    if (!head?.url || head.url.startsWith("node:")) continue;
    let functions: V8Script["functions"] | undefined;
    scripts.push({
      ...head,
      get functions() {
        return (functions ??= parse<V8Script>(json)?.functions ?? []);
      },
      text: compiled[head.scriptId]?.text,
      cached: () => cached(head.url),
    });
  }
  return scripts;
}

function threadOf(name: string): string | undefined {
  return /-(\d+)\.json$/.exec(name)?.[1];
}

function listNames(directory: string): string[] {
  try {
    return readdirSync(directory).sort();
  } catch {
    return [];
  }
}

/** A process that is killed while it writes leaves half a file, which proves nothing. */
function parse<T>(json: Buffer | string | undefined): T | undefined {
  try {
    return JSON.parse(json?.toString() ?? "") as T;
  } catch {
    return undefined;
  }
}
