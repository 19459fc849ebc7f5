import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeText, isTypeScriptPath } from "#core";
import { loadFunctionReader } from "#source";
import { realPathOr } from "../coverage/tree.js";
import { readInside } from "../scenario/files.js";
import type { Sources } from "../sources.js";

/** What a probe shows: that a file was loaded, or that its function with this `start` was called. */
export interface Probe {
  file: string;
  start: number | undefined;
}

/** The probes of one checkout, by id. Ids are random, so that no scenario can name one. */
export type Probes = ReadonlyMap<string, Probe>;

/** An id is a string, which every minifier leaves as it is. */
export const PROBE_ID = /fg[\da-f]{14}/g;

const RECORDER_NAME = "__fitnessGate";

/**
 * Each module brings a recorder. Deno gives its workers no preload, so there this one logs each id. Bun runs the
 * preloads of bunfig.toml before the gate's, so there it keeps the ids until the gate's preload takes over.
 */
const RECORDER = [
  "const seen = new Set(), vm = globalThis.Deno && process.getBuiltinModule('node:vm');",
  "const log = (id) => vm && new vm.Script('', { filename: 'fitness-gate:probe ' + id });",
  "return Object.assign((id) => seen.has(id) || (seen.add(id), log(id)), { seen });",
].join(" ");

/** They would refuse the probes, and the build without probes has already passed them. */
const LINTERS = ["biome", "dprint", "eslint", "oxfmt", "oxlint", "prettier", "standard", "xo"];
const SET_ASIDE = ".fitness-gate-off";
const DENO_PRAGMAS = "// deno-lint-ignore-file\n// deno-fmt-ignore-file\n";

/** Puts a probe in each source file of the checkout at `root`, and in each of its functions. */
export async function instrument(root: string, sources: Sources): Promise<Probes> {
  const probes = new Map<string, Probe>();
  const reader = await loadFunctionReader();
  const hasDenoTools = [...sources.snapshot.files.keys()].some((path) =>
    /^deno\.jsonc?$/.test(basename(path)),
  );
  for (const [file, text] of await sources.textsOf(sources.paths.filter(takesProbes))) {
    const onDisk = readInside(root, join(root, file));
    // An LFS file, or one that the install has changed, is not the text in which functions are listed.
    if (!onDisk || decodeText(onDisk) !== text || !(await sources.isOwnCode(file, text))) continue;
    const globals = isTypeScriptPath(file) ? "(globalThis as any)" : "/** @type {any} */(globalThis)";
    // Without a recorder it does nothing, so a function still works where its text is sent to another realm.
    const probe = (start?: number): string => {
      const id = `fg${randomBytes(7).toString("hex")}`;
      probes.set(id, { file, start });
      return `${globals}.${RECORDER_NAME}?.("${id}")`;
    };
    const recorder = `if (${globals}.Deno || ${globals}.Bun) ${globals}.${RECORDER_NAME} ??= ${globals}["Function"]("${RECORDER}")()`;
    const probed = reader.insertStatements(file, text, {
      inModule: `${recorder};${probe()}`,
      inFunction: probe,
    });
    replaceFile(
      join(root, file),
      hasDenoTools ? probed.replace(/^(#!.*\r?\n)?/, `$1${DENO_PRAGMAS}`) : probed,
    );
  }
  return probes;
}

/** Replaces the installed linters with programs that do nothing. Returns what puts them back. */
export function switchOffLinters(root: string, { snapshot }: Sources): () => void {
  const programs = [...snapshot.files.keys()]
    .filter((path) => basename(path) === "package.json")
    .flatMap((manifest) => LINTERS.map((name) => join(root, manifest, "../node_modules/.bin", name)))
    .filter((path) => existsSync(path) && isInRealDirectory(path));
  for (const path of programs) {
    renameSync(path, path + SET_ASIDE);
    writeFileSync(path, "#!/bin/sh\n", { mode: 0o755, flag: "wx" });
  }
  return () => {
    for (const path of programs)
      if (isInRealDirectory(path) && existsSync(path + SET_ASIDE)) renameSync(path + SET_ASIDE, path);
  };
}

/** The files whose functions no probe can show, since the install or the build has written over them. */
export async function findUnprobed(root: string, sources: Sources, files: string[]): Promise<string[]> {
  const bare = files
    .filter(takesProbes)
    .filter((file) => readInside(root, join(root, file))?.includes(RECORDER_NAME) === false);
  return [...(await sources.functionsOf(bare))].flatMap(([file, { length }]) => (length > 0 ? file : []));
}

function takesProbes(path: string): boolean {
  return !/(^|\/)node_modules\/|\.d\.[cm]?ts$/.test(path);
}

function replaceFile(path: string, text: string): void {
  if (!isInRealDirectory(path)) return;
  const { mode } = lstatSync(path);
  rmSync(path);
  writeFileSync(path, text, { mode, flag: "wx" });
}

/** The gate writes from outside the sandbox, so it follows no link: one may lead to the user's own packages. */
function isInRealDirectory(path: string): boolean {
  return realPathOr(dirname(path)) === dirname(path);
}
