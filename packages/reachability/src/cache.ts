import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { findTool, keepNewestFiles, readIfPresent, writeAtomically } from "#core";
import type { SourceFunction } from "#source";
import type { ScenarioRecord } from "./records.js";
import type { BuiltFiles } from "./reuse/built-files.js";
import type { FunctionStore, Sources } from "./sources.js";

/** Raise it when a measurement, or the way functions are listed, changes meaning. */
const VERSION = 11;
const MEASUREMENTS_KEPT = 20;

/** What is known of one tree under one policy. */
export interface StoredTree {
  records: ScenarioRecord[];
  builtFiles: BuiltFiles;
}

/** Measurements by tree, and lists of functions by blob. Without a directory it keeps nothing. */
export class Cache {
  constructor(private readonly directory: string | undefined) {}

  async functions(): Promise<FunctionStore> {
    return new Map((await this.read<[string, SourceFunction[]][]>("functions")) ?? []);
  }

  /** Keeps the lists that these trees can use, which bounds the file. */
  async saveFunctions(store: FunctionStore, trees: readonly Sources[]): Promise<void> {
    const keys = new Set(trees.flatMap((it) => [...it.snapshot.files.keys()].map((path) => it.keyOf(path))));
    await this.write(
      "functions",
      [...store].filter(([key]) => keys.has(key)),
    );
  }

  measurement(tree: string, settings: unknown): Promise<StoredTree | undefined> {
    return this.read(nameOf(tree, settings));
  }

  /** A failure may have been the machine's, so a scenario that failed is run again next time. */
  async saveMeasurement(tree: string, settings: unknown, stored: StoredTree): Promise<void> {
    if (this.directory === undefined) return;
    const records = stored.records
      .filter(({ result }) => result.status !== "failed")
      .map((it) => ({ ...it, result: { ...it.result, output: undefined, problem: undefined } }));
    await this.write(nameOf(tree, settings), { ...stored, records } satisfies StoredTree);
    await prune(this.directory).catch(() => {});
  }

  private async read<T>(name: string): Promise<T | undefined> {
    if (this.directory === undefined) return undefined;
    const text = (await readIfPresent(join(this.directory, name)).catch(() => undefined))?.toString() ?? "";
    const json = text.slice(text.indexOf("\n") + 1);
    return text.startsWith(headerOf(json)) ? (JSON.parse(json, withMaps) as T) : undefined;
  }

  /** A cache that cannot be written only costs time. */
  private async write(name: string, value: unknown): Promise<void> {
    if (this.directory === undefined) return;
    const json = JSON.stringify(value, withoutMaps);
    await writeAtomically(join(this.directory, name), headerOf(json) + json).catch(() => {});
  }
}

/** JSON has no maps, so each is written as `{ entries }`. */
function withoutMaps(_key: string, value: unknown): unknown {
  return value instanceof Map ? { entries: [...value] } : value;
}

function withMaps(_key: string, value: { entries?: unknown } | null): unknown {
  return Array.isArray(value?.entries) ? new Map(value.entries) : value;
}

const digest = (text: string): string => createHash("sha1").update(text).digest("hex");

/** A damaged or older file fails this check, and is made again. */
function headerOf(json: string): string {
  return `${VERSION} ${digest(json)}\n`;
}

function nameOf(tree: string, settings: unknown): string {
  return `tree-${tree}-${digest(JSON.stringify([settings, runtimeVersions()])).slice(0, 12)}`;
}

/** Bun and Deno are known by their files, which costs no process. */
function runtimeVersions(): unknown[] {
  const files = ["bun", "deno"].flatMap((name) => findTool(name, "/") ?? []).map((path) => statSync(path));
  return [process.version, ...files.map(({ size, mtimeMs }) => [size, mtimeMs])];
}

async function prune(directory: string): Promise<void> {
  const names = (await readdir(directory)).filter((name) => name.startsWith("tree-"));
  await keepNewestFiles(
    names.map((name) => join(directory, name)),
    MEASUREMENTS_KEPT,
  );
}
