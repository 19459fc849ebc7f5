import { isBuiltin } from "node:module";
import { basename, join, posix } from "node:path";
import { isTypeScriptPath, withoutSourceExtension } from "#core";
import { isTestName, isToolConfig } from "#project";
import { loadFunctionReader } from "#source";
import type { Production } from "../production.js";
import { LIBRARY_SCRIPT } from "../scenario/files.js";
import { namesModule, namesProgram } from "../scenario/mentions.js";
import type { Scenario } from "../scenario/schema.js";
import type { TracedScript } from "./script.js";
import { realPathOr, type BuiltTree, type Origin } from "./tree.js";

/** A script that is not installed. `traced` is absent for a scratch script. */
export interface OwnScript<Traced = Pick<TracedScript, "sources">> {
  origin: Exclude<Origin, { kind: "installed" }>;
  text: string | undefined;
  traced: Traced | undefined;
}

export interface CountingContext {
  production: Production;
  scenario: Scenario;
  tree: BuiltTree;
  /** The main scripts of all the scenario's processes. */
  mains: readonly Origin[];
}

/**
 * Why a process proves nothing about production; `undefined` when it counts. An installed launcher, such
 * as ts-node, has no script of the project as its main one, so it is judged by those that it loaded.
 */
export async function whyNotCounted(
  main: Origin | undefined,
  scripts: readonly OwnScript[],
  context: CountingContext,
): Promise<string | undefined> {
  if (main === undefined) return "a process that had no main script";
  const first =
    scripts.find(({ origin }) => origin.file === main.file) ??
    scripts.find((it) => !isLauncherConfig(it, context));
  const reason = first && whyNotProduction(first, true, context);
  if (reason) return `a process whose main script, ${first.origin.file}, ${reason}`;
  for (const script of scripts) {
    if (isLauncherConfig(script, context)) continue;
    const reason =
      whyNotProduction(script, false, context) ??
      (script !== first && (await isDriver(script, scripts, context)) ? DRIVER : undefined);
    if (reason && (await importsProjectCode(script, context.tree))) {
      return `a process that loaded ${script.origin.file}, which ${reason} and imports the project's code`;
    }
  }
  return undefined;
}

const NOT_PRODUCTION = "is not production code";
const DRIVER = "is reached only through a path that the scenario gives";

/** A committed module to which production has no way of its own, and whose path the scenario gives. */
async function isDriver(
  { origin, traced }: OwnScript,
  scripts: readonly OwnScript[],
  { production, scenario }: CountingContext,
): Promise<boolean> {
  if (!traced || !namesModule(scenario, origin.file) || production.commandFiles.includes(origin.file))
    return false;
  const judged = traced.sources.filter((file) => production.has(file));
  if (judged.length > 0) return judged.every(production.isUnreached);
  // The call graph says nothing of files that it does not judge, so the imports of the other scripts must.
  const { name, dir } = posix.parse(origin.file);
  const names = name === "index" ? [name, posix.basename(dir)] : [name];
  const reader = await loadFunctionReader();
  return !scripts
    .flatMap(({ text = "" }) =>
      names.some((it) => text.includes(it)) ? reader.listImports("script.js", text) : [],
    )
    .some(
      (specifier) =>
        specifier !== undefined && names.includes(withoutSourceExtension(posix.basename(specifier))),
    );
}

/** Why production would not run this script. Completes "The script ...". */
function whyNotProduction(
  { origin, traced }: OwnScript,
  isMain: boolean,
  context: CountingContext,
): string | undefined {
  const { production, scenario } = context;
  if (!traced) {
    const isLibraryScript = scenario.script !== undefined && origin.file === LIBRARY_SCRIPT;
    return isLibraryScript ? undefined : "is not as it was committed or built";
  }
  const sources = traced.sources.length > 0 ? traced.sources : [origin.file];
  const isOwnProgram = isMain && sources.length === 1;
  if (sources.some((file) => isTest(file, isOwnProgram, production))) return NOT_PRODUCTION;
  // Build output without a map is accepted here, so that the error names the missing source map.
  if (traced.sources.length === 0 && origin.kind === "built") return undefined;
  if (production.commandFiles.includes(origin.file) || sources.some((it) => production.entries.includes(it)))
    return undefined;
  // Otherwise a scenario could hand any committed script to an agent's shell tool.
  const isNamedByScenario = (): boolean => namesProgram(scenario, origin.file);
  if (sources.some((file) => production.has(file))) {
    if (!isMain) return undefined;
    if (isNamedByScenario()) return "is not an entry point, and was named by the scenario";
    // A shell can compute any name, so the scenario's text need not show this one.
    const isChosen =
      sources.every(production.isUnreached) &&
      (ranBeside(origin, context) || namesModule(scenario, origin.file));
    return isChosen ? "is not an entry point, and none leads to it" : undefined;
  }
  // Production also loads files that are not judged: generated ones, and plug-ins that it finds in the repository.
  return isMain || isNamedByScenario() ? NOT_PRODUCTION : undefined;
}

/**
 * Whether the scenario also ran a program that the call graph knows. If not, the policy's command may start
 * this script in a way that the analysis cannot follow.
 */
function ranBeside(origin: Origin, { mains, production }: CountingContext): boolean {
  return mains.some(
    ({ kind, file }) =>
      file !== origin.file &&
      (kind === "built" || (kind === "tracked" && production.has(file) && !production.isUnreached(file))),
  );
}

/** Production may import a file from a folder named `test`. A test that it starts as a program is still a test. */
function isTest(file: string, isStarted: boolean, production: Production): boolean {
  return production.roleOf(file).role === "test" && (isStarted || isTestName(file) || !production.has(file));
}

/** A launcher may load its own configuration, such as babel.config.js or .babelrc.js, before the program. */
function isLauncherConfig({ origin: { kind, file } }: OwnScript, { scenario }: CountingContext): boolean {
  const isConfig = kind === "tracked" && (isToolConfig(file) || /^\.[\w-]+rc\./.test(basename(file)));
  // Under Plug'n'Play, Yarn has every process load its resolver first.
  const isResolver = kind !== "scratch" && /^\.pnp\.(c?js|loader\.mjs)$/.test(file);
  return (isConfig || isResolver) && !namesModule(scenario, file);
}

/** Bun's own modules, and Deno's packages. */
const OUTSIDE_MODULE = /^(bun$|(bun|jsr|npm):)/;

/** With these, a script runs any code in its own process. A child process is judged by itself. */
const LOADS_IN_PROCESS = /^(node:)?(module|vm|worker_threads|inspector|repl)(\/|$)/;

/** A seeded plugin that imports none of the project's code can call only what production hands it. */
async function importsProjectCode({ origin, text }: OwnScript, tree: BuiltTree): Promise<boolean> {
  if (text === undefined) return true;
  // The text is what V8 compiled, in which jiti has turned each import into a call of `jitiImport`.
  const withRequires = text.replaceAll(/\bjitiImport\b/g, "require");
  // Under Bun and Deno it still has its types, and read as JavaScript a type parameter would open a JSX tag.
  const path = isTypeScriptPath(origin.file) ? origin.file : `${origin.file}.js`;
  const imports = (await loadFunctionReader()).listImports(path, withRequires);
  return imports.some((specifier) => {
    if (specifier === undefined) return true;
    if (OUTSIDE_MODULE.test(specifier)) return false;
    if (LOADS_IN_PROCESS.test(specifier)) return true;
    const name = /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
    const isInstalled =
      name && tree.checkout.isInstalled(`${realPathOr(join(tree.copy.root, "node_modules", name))}/`);
    return !isBuiltin(specifier) && !(isInstalled && !specifier.includes(".."));
  });
}
