import { isBuiltin } from "node:module";
import { join } from "node:path";
import { loadFunctionReader, roleOfPath } from "#source";
import { LIBRARY_SCRIPT } from "../scenario/launch.js";
import type { TracedScript } from "./script.js";
import { realPathOr, type BuiltTree, type Origin } from "./tree.js";

/** A script that is not installed. `traced` is absent for a scratch script. */
export interface OwnScript {
  origin: Exclude<Origin, { kind: "installed" }>;
  text: string | undefined;
  traced: TracedScript | undefined;
}

export interface Standards {
  isProduction: (path: string) => boolean;
  /** The policy's command lines. A script that they name is an entry point, unless it is a test. */
  lines: readonly string[];
  isLibrary: boolean;
  tree: BuiltTree;
}

/**
 * Why a process proves nothing about production; `undefined` when it counts. An installed launcher, such
 * as ts-node, has no script of the project as its main one, so it is judged by those that it loaded.
 */
export async function whyNotCounted(
  main: Origin | undefined,
  scripts: readonly OwnScript[],
  standards: Standards,
): Promise<string | undefined> {
  if (main === undefined) return "a process that had no main script";
  const strangers = scripts.filter((script) => !isAccepted(script, standards));
  const first =
    scripts.find(({ origin }) => origin.file === main.file) ?? scripts.find((it) => !isSettingsFile(it));
  if (first && strangers.includes(first)) {
    const why = first.traced ? "is not production code" : "is not as it was committed or built";
    return `a process whose main script, ${first.origin.file}, ${why}`;
  }
  for (const script of strangers) {
    if (isSettingsFile(script) || !(await reachesProject(script, standards.tree))) continue;
    return `a process that loaded ${script.origin.file}, which is not production code and imports the project's`;
  }
  return undefined;
}

function isAccepted({ origin, traced }: OwnScript, { isProduction, lines, isLibrary }: Standards): boolean {
  if (!traced) return isLibrary && origin.file === LIBRARY_SCRIPT;
  const sources = traced.sources.length > 0 ? traced.sources : [origin.file];
  if (sources.some((file) => roleOfPath(file) === "test" && !isProduction(file))) return false;
  // Build output without a map is accepted here, so that it is reported for what it is.
  if (traced.sources.length === 0 && origin.kind === "built") return true;
  const words = lines.flatMap((line) => line.split(/[\s"'=]+/).map((word) => word.replace(/^\.\//, "")));
  return sources.some(isProduction) || words.includes(origin.file);
}

function isSettingsFile({ origin }: OwnScript): boolean {
  return origin.kind === "tracked" && /(^|\/)([^/]+\.config|\.[\w-]+rc)\.[cm]?[jt]s$/.test(origin.file);
}

/** A seeded plugin that imports none of the project's code can call only what production hands it. */
async function reachesProject({ origin, text }: OwnScript, tree: BuiltTree): Promise<boolean> {
  if (text === undefined) return true;
  const imports = (await loadFunctionReader()).listImports(`${origin.file}.js`, text);
  return imports.some((specifier) => {
    if (specifier === undefined) return true;
    const name = /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
    const isInstalled =
      name && tree.checkout.isInstalled(`${realPathOr(join(tree.copy.root, "node_modules", name))}/`);
    return !isBuiltin(specifier) && !(isInstalled && !specifier.includes(".."));
  });
}
