import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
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

/** The preload defines the recorder under Bun. Deno gives its workers no preload, so each module brings this. */
const DENO_RECORDER = [
  "const seen = new Set(), { Script } = process.getBuiltinModule('node:vm');",
  "return (id) => seen.has(id) || (seen.add(id), new Script('', { filename: 'fitness-gate:probe ' + id }));",
].join(" ");

/** They would refuse the probes, and the build without probes has already passed them. */
const LINTERS = ["biome", "dprint", "eslint", "oxfmt", "oxlint", "prettier", "standard", "xo"];
const DENO_PRAGMAS = "// deno-lint-ignore-file\n// deno-fmt-ignore-file\n";

/** Puts a probe in each source file of the checkout at `root`, and in each of its functions. */
export async function instrument(root: string, sources: Sources): Promise<Probes> {
  const probes = new Map<string, Probe>();
  const reader = await loadFunctionReader();
  const tracked = [...sources.snapshot.files.keys()];
  const hasDenoTools = tracked.some((path) => /^deno\.jsonc?$/.test(basename(path)));
  const paths = sources.paths.filter((path) => !/(^|\/)node_modules\/|\.d\.[cm]?ts$/.test(path));
  for (const [file, text] of await sources.textsOf(paths)) {
    const onDisk = readInside(root, join(root, file));
    // An LFS file, or one that the install has changed, is not the text in which functions are listed.
    if (!onDisk || decodeText(onDisk) !== text || !(await sources.isOwnCode(file, text))) continue;
    const globals = isTypeScriptPath(file) ? "(globalThis as any)" : "/** @type {any} */(globalThis)";
    // Without a recorder it does nothing, so a function still works where its text is sent to another realm.
    const probe = (start?: number): string => {
      const id = `fg${randomBytes(7).toString("hex")}`;
      probes.set(id, { file, start });
      return `${globals}.__fitnessGate?.("${id}")`;
    };
    const recorder = `if (${globals}.Deno) ${globals}.__fitnessGate ??= ${globals}["Function"]("${DENO_RECORDER}")()`;
    const probed = reader.insertStatements(file, text, {
      inModule: `${recorder};${probe()}`,
      inFunction: probe,
    });
    replaceFile(
      join(root, file),
      hasDenoTools ? probed.replace(/^(#!.*\r?\n)?/, `$1${DENO_PRAGMAS}`) : probed,
    );
  }
  for (const manifest of tracked.filter((path) => basename(path) === "package.json")) {
    const programs = LINTERS.map((name) => join(root, manifest, "../node_modules/.bin", name));
    for (const path of programs.filter((it) => existsSync(it))) replaceFile(path, "#!/bin/sh\n");
  }
  return probes;
}

/** The gate writes from outside the sandbox, so it follows no link: one may lead to the user's own packages. */
function replaceFile(path: string, text: string): void {
  const directory = join(path, "..");
  if (realPathOr(directory) !== directory) return;
  const { mode } = lstatSync(path);
  rmSync(path);
  writeFileSync(path, text, { mode, flag: "wx" });
}
