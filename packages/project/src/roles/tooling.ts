// Finds development code at a path that does not say so: what tools run, and what that imports.
import { specifiersIn } from "#source";
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import { mentionsIn, quotedModulesIn } from "../entries/mentions.js";
import { folderOf, joinPath, nameOf } from "../paths.js";
import type { Project } from "../project.js";
import { isToolConfig, wordsIn } from "./names.js";
import { topFolderOf, type Exemption, type FileUsage } from "./usage.js";

/** Top-level folders in which a program is a developer's tool, even if production loads the file beside it. */
const TOOL_FOLDERS = ["extra", "hack", "ops", "misc", "etc", "dev", "build", "tooling"];

/** Whether a folder at the top of a package may be for developers. An agent's own tools may lie in `tools` too. */
export function isToolFolder(folder: string): boolean {
  return [...TOOL_FOLDERS, "tools"].includes(nameOf(folder));
}

/** A file that has one of these words in its name, and that a tool's configuration names, is that tool's. */
const SETUP_WORDS = ["setup", "teardown", "mock", "mocks", "shim", "shims", "polyfill", "polyfills", "env"];

/** What a script imports, and the other paths that its text names. */
const SCRIPT_PATHS: Derivation<{ imports: string[]; named: string[] }> = {
  name: "script",
  upTo: HANDWRITTEN,
  make: (files) =>
    files.map(({ text }) => {
      const imports = new Set(specifiersIn(text));
      const named = new Set([...mentionsIn(text).map(({ path }) => path), ...quotedModulesIn(text)]);
      return { imports: [...imports], named: [...named].filter((path) => !imports.has(path)) };
    }),
};

/** As knip.ts is at the top of a package that uses knip, and codegen.ts with @graphql-codegen/cli. */
function isNamedAfterTool({ packages }: Project, path: string): boolean {
  const { folder, json } = packages.around(path);
  const name = ` ${wordsIn(nameOf(path).split(".")[0]!).join(" ")} `;
  // The last word of `@nestjs/core` or `@types/node` names no tool.
  const toolOf = (dependency: string): string => ` ${wordsIn(dependency.split("/")[0]!).join(" ")} `;
  return (
    folderOf(path) === folder &&
    Object.keys(json.devDependencies).some((it) => !it.startsWith("@types/") && toolOf(it).includes(name))
  );
}

/**
 * The tooling among `unused`. A tool's use alone does not exempt a module that lies among production
 * code: a script that imports src/feature.ts does not wire it.
 *
 * @param productionFolders The top folders from which production loads a file.
 * @param tools The files that package scripts and tools' manifests name.
 */
export async function findTooling(
  project: Project,
  unused: readonly FileUsage[],
  productionFolders: ReadonlySet<string>,
  tools: ReadonlySet<string>,
): Promise<Map<string, Exemption>> {
  const isAwayFromProduction = ({ path }: FileUsage): boolean => {
    const folder = topFolderOf(project, path);
    return !productionFolders.has(folder) || TOOL_FOLDERS.includes(nameOf(folder));
  };
  const isOutsideSource = (file: FileUsage): boolean =>
    isAwayFromProduction(file) || folderOf(file.path) === project.packages.around(file.path).folder;
  const isSetupFile = ({ path }: FileUsage): boolean => wordsIn(path).some((it) => SETUP_WORDS.includes(it));

  const candidates = new Map(unused.map((file) => [file.path, file]));
  const tooling = new Map<string, Exemption>();
  const add = (paths: Iterable<string>, reason: string, isTool: (file: FileUsage) => boolean): void => {
    for (const path of paths) {
      const file = candidates.get(path);
      if (!file || tooling.has(path) || !isTool(file)) continue;
      tooling.set(path, {
        role: "tooling",
        reason,
        ...(!isAwayFromProduction(file) && !isNamedAfterTool(project, path) && { isAmongProduction: true }),
      });
    }
  };

  add(
    tools,
    "a development script or a tool's settings name it",
    (it) => it.hasSideEffects || isOutsideSource(it),
  );
  add(
    candidates.keys(),
    "it is a program away from the production code",
    (it) => it.isProgram && isAwayFromProduction(it),
  );
  add(candidates.keys(), "it is named after a development dependency, whose settings it holds", ({ path }) =>
    isNamedAfterTool(project, path),
  );
  const scripts =
    unused.length === 0
      ? []
      : project.sources.paths.filter((path) => project.roleOf(path).role === "development");
  for (const [from, { imports, named }] of await derive(project, scripts, SCRIPT_PATHS)) {
    // A file that is itself in question vouches for no other.
    if (candidates.has(from)) continue;
    const isConfig = isToolConfig(from);
    const imported = imports.flatMap((it) => project.resolver.resolve(it, from));
    add(imported, `${from} imports it`, isConfig ? isOutsideSource : isAwayFromProduction);
    const starts = [folderOf(from), project.packages.around(from).folder];
    const files = named.flatMap((it) => starts.flatMap((start) => project.sources.at(joinPath(start, it))));
    add(
      files,
      `${from} names it`,
      (it) => it.isProgram || (isConfig && (isOutsideSource(it) || isSetupFile(it))),
    );
  }
  // The loop also visits the files that it adds.
  for (const path of tooling.keys())
    add(candidates.get(path)!.imports, `${path} imports it`, isAwayFromProduction);
  return tooling;
}
