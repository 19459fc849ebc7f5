// The source files that something besides production's JavaScript names: a config, a script, another language.
import { isSourcePath, withoutSourceExtension } from "#core";
import { resolveMention } from "../entries/mentions.js";
import { below, folderOf, nameOf } from "../paths.js";
import type { Project } from "../project.js";
import { isToolConfig, matchNames } from "../roles/names.js";
import { readNamedFiles } from "./text.js";

/** `program` is code in another language, a style sheet or a template. `settings` is JSON, YAML or TOML. */
export type ToolKind = "config" | "script" | "settings" | "program";

export interface ToolUse {
  tool: string;
  kind: ToolKind;
  file: string;
  how: "imported" | "run" | "named";
  /** Left out where any export may be used. */
  names?: string[];
}

const OTHER_LANGUAGE =
  /\.(py|rb|go|rs|java|kts?|swift|mm?|php|cs|cc?|cpp|exs?|dart|lua|nix|tf|gradle|bzl|bazel|mk|cmake|sh|bash|ps1|bat|cmd|css|scss|less|html|ejs|hbs|handlebars|mustache|njk|pug|erb|jinja2?|liquid|eta|tmpl|tpl|template)$/;
const SETTINGS = /\.(json[c5]?|ya?ml|toml)$/;
/** These list files without loading them, or are read for what they are elsewhere. */
const NO_TOOL =
  /^(package|[jt]sconfig.*)\.json$|[.-]lock\.|knip|fallow|cov(erage)?\b|baseline|suppress|^[A-Z_-]+$/;

/** What kind of tool a file may be, where it is not JavaScript. One without an extension may be a launcher. */
export function toolKindOf(path: string): ToolKind | undefined {
  const name = nameOf(path);
  if (NO_TOOL.test(name) || path.startsWith(".fitness-gate/")) return undefined;
  if (SETTINGS.test(name) || /^\.\w+rc$/.test(name)) return "settings";
  return OTHER_LANGUAGE.test(name) || !name.includes(".") ? "program" : undefined;
}

/** Settings lie at the top of a package or say what they are. Any other JSON or YAML is data. */
function holdsSettings({ packages }: Project, path: string): boolean {
  const inPackage = below(packages.around(path).folder, path);
  return !inPackage.includes("/") || /^\.github\/|config|settings|rc\b/.test(inPackage);
}

/** Whether a development file is a script or a configuration, as opposed to an example or a test's helper. */
export function isScriptOrConfig({ roleOf }: Project, path: string): boolean {
  if (roleOf(path).role !== "development") return false;
  const matches = matchNames(path);
  return (
    matches.some(({ rule }) => rule.isForTools) || matches.every(({ named }) => nameOf(named) === "scripts")
  );
}

/** @param scripts The JavaScript files that count as tools. */
export async function findToolUses(project: Project, scripts: readonly string[]): Promise<ToolUse[]> {
  const kinds = new Map<string, ToolKind>(scripts.map((it) => [it, isToolConfig(it) ? "config" : "script"]));
  for (const path of project.paths) {
    const kind = isSourcePath(path) ? undefined : toolKindOf(path);
    if (!kind || (kind === "settings" && !holdsSettings(project, path))) continue;
    if (["production", "development"].includes(project.roleOf(path).role)) kinds.set(path, kind);
  }
  const byName = fileFinder(project);
  const uses: ToolUse[] = [];
  for (const [tool, { imports, mentions, quotedModules }] of await readNamedFiles(project, [
    ...kinds.keys(),
  ])) {
    const kind = kinds.get(tool)!;
    const imported = new Set<string>();
    for (const { specifier, names } of imports) {
      for (const file of project.resolver.resolve(specifier, tool)) {
        imported.add(file);
        uses.push({ tool, kind, file, how: "imported", ...(names && { names }) });
      }
    }
    const quoted = kind === "config" || kind === "settings" ? quotedModules : [];
    const named = [...mentions, ...quoted.map((path) => ({ path, how: "named" as const }))];
    for (const mention of named.filter(({ path }) => !path.includes("*"))) {
      const found = resolveMention(project, mention, tool);
      // Code may build a path from parts, so only its end is there to read.
      const files = found.length === 0 && kind !== "settings" ? byName(mention.path) : found;
      for (const file of files.filter((it) => it !== tool && !imported.has(it)))
        uses.push({ tool, kind, file, how: mention.how === "run" ? "run" : "named" });
    }
  }
  return uses;
}

/** Finds the one source file whose path ends as a given one does. */
function fileFinder({ sources }: Project): (path: string) => string[] {
  let byName: Map<string, string | undefined> | undefined;
  return (path) => {
    if (!byName) {
      byName = new Map();
      for (const file of sources.paths) byName.set(nameOf(file), byName.has(nameOf(file)) ? undefined : file);
    }
    const file = byName.get(nameOf(path));
    const isSameFolder =
      !/\w/.test(folderOf(path)) || nameOf(folderOf(path)) === nameOf(folderOf(file ?? ""));
    return file && isSameFolder && withoutSourceExtension(nameOf(file)) !== "index" ? [file] : [];
  };
}
