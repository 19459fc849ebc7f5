// Entry points that development scripts name: for a bundler, a process manager or generated code.
import { isSourcePath } from "#core";
import { namedFiles, specifiersIn, type FileFacts, type Setting } from "#source";
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import { readFacts } from "../facts.js";
import { folderOf, isUnder, joinPath, shallowest } from "../paths.js";
import type { Project } from "../project.js";
import { isBuildScript, isToolConfig } from "../roles/names.js";
import {
  isFrameworkConfig,
  isOfProductionPackage,
  isShippedSetting,
  pathsOfSetting,
  type Configs,
} from "./configs.js";
import { entryPoints, type EntryPoint } from "./entry.js";
import { filesServedFrom } from "./served-folder.js";

const ENTRY_KEY = /^(entry|entries|entryPoints?|input|script)$/;
const PLUGIN_KEY = /^(plugins|modules|presets|themes|clientModules|loader)$/;
/** Keys, joined by dots, of the folders whose files a framework or a plug-in routes to, or imports by itself. */
const SERVED_FOLDER =
  /(^|\.)(dirs|scanDirs|(routes|pages|entrypoints)(Dir|Directory|Folder)|dir\.(pages|plugins|middleware|modules)|files\.routes)$/;
const BUNDLER =
  /^(esbuild|rollup|rolldown|webpack|@rspack\/core|vite|tsup|tsdown|unbuild|bun|@vercel\/ncc)\b/;
const GENERATOR = /(^|\/)scripts\/[^/]*(generate|codegen)[^/]*$/;

/** The specifiers in a generator's templates, with `*` for each part that it fills in. */
const TEMPLATES: Derivation<string[]> = {
  name: "templates",
  upTo: HANDWRITTEN,
  make: (files) =>
    files.map(({ text }) =>
      specifiersIn(text)
        .filter((it) => it.includes("${"))
        .map((it) => it.replace(/\$\{[^}]*\}?/g, "*")),
    ),
};

export async function readBuildScripts(project: Project, configs: Configs): Promise<EntryPoint[]> {
  return (await Promise.all([bundlerInputs(project, configs), generatedImports(project)])).flat();
}

async function bundlerInputs(project: Project, configs: Configs): Promise<EntryPoint[]> {
  const isScript = (path: string): boolean =>
    configs.has(path) || (isBuildScript(path) && isOfProductionPackage(project, path));
  const scripts = await readFacts(project, project.sources.paths.filter(isScript));
  return [...scripts].flatMap(([from, facts]) => {
    const settings = configs.get(from);
    if (!settings && !usesBundler(facts)) return [];
    const isShipped = (file: string): boolean => {
      const { role } = project.roleOf(file);
      // A configuration may ship a file from scripts/, as one for a process manager does.
      const mayShip = isFrameworkConfig(from) ? isToolConfig(file) : /(^|\/)scripts\//.test(file);
      return role === "production" || (role === "development" && !!settings && mayShip && !isScript(file));
    };
    const isLeftOut = (pattern: string): boolean => {
      const places = settings?.filter(({ value }) => value === pattern) ?? [];
      return places.length > 0 && !places.some(isShippedSetting);
    };
    const filesOf = (pattern: string): string[] => {
      const found = isLeftOut(pattern) ? [] : project.patterns.files(pattern, from);
      // In `src/${page}/index.ts`, an index further down is part of a page, and no page.
      return /[^*]\*\/index\b/.test(pattern) ? shallowest(found) : found;
    };
    const files = [
      ...namedFiles(facts).flatMap(filesOf),
      ...(settings ? filesOfSettings(project, from, settings.filter(isShippedSetting)) : []),
    ];
    const served = (settings ?? [])
      .filter(({ keys }) => SERVED_FOLDER.test(keys.join(".")))
      .flatMap(({ value }) => pathsOfSetting(project, value.replace(/(?<=.)\/[^/]*\*.*/, ""), from))
      .filter(Boolean);
    const shipped = files.filter((file) => file !== from && isShipped(file));
    return entryPoints(shipped, "hosted", `built by ${from}`).map((entry) => {
      const servedFolder = served.find((folder) => isUnder(folder, entry.file));
      return servedFolder === undefined ? entry : { ...entry, servedFolder };
    });
  });
}

/** What only a setting's key shows to be code: a module without its extension, or a folder that is served whole. */
function filesOfSettings(project: Project, config: string, settings: readonly Setting[]): readonly string[] {
  const { sources, patterns, roles } = project;
  const contexts = settings
    .filter(({ keys }) => /^(context|root|srcDir)$/.test(keys.at(-1) ?? ""))
    .flatMap(({ value }) => pathsOfSetting(project, value, config));
  return settings.flatMap(({ keys, value }) => {
    const paths = [...pathsOfSetting(project, value, config), ...contexts.map((it) => joinPath(it, value))];
    if (SERVED_FOLDER.test(keys.join("."))) {
      const served = paths
        .filter(Boolean)
        .flatMap((it) => (it.includes("*") ? patterns.matching(it, config) : filesServedFrom(project, it)));
      return served.filter((file) => !roles.isColocatedTest(file));
    }
    const isPlugin = keys.some((key) => PLUGIN_KEY.test(key)) && /^(\.\.?|~~?|@@?)\/./.test(value);
    if (!isPlugin && !keys.some((key) => ENTRY_KEY.test(key)))
      // A module of the framework decides where its path starts, so the steps upwards say nothing.
      return isFrameworkConfig(config) && isSourcePath(value) && value.startsWith("../")
        ? sources.at(joinPath(folderOf(config), value.replace(/^(\.\.\/)+/, "")))
        : [];
    // An option of a plug-in may be any folder, such as the one that it writes to.
    const isModule = (path: string): boolean =>
      !isPlugin || PLUGIN_KEY.test(keys.at(-1)!) || sources.under(path).length === 0;
    const [files = []] = paths
      .filter(isModule)
      .map((it) => sources.at(it))
      .filter((it) => it.length > 0);
    return isPlugin ? files.filter((file) => paths.some((it) => file.startsWith(it))) : files;
  });
}

/** The generated file is often not committed, so its imports are read from the generator's templates. */
async function generatedImports(project: Project): Promise<EntryPoint[]> {
  const generators = project.sources.paths.filter((path) => GENERATOR.test(path));
  return [...(await derive(project, generators, TEMPLATES))].flatMap(([from, specifiers]) => {
    const files = specifiers
      .flatMap((specifier) => project.resolver.aliasTargets(specifier, from))
      .flatMap((pattern) => project.patterns.matching(pattern, from))
      .filter((file) => project.roleOf(file).role === "production");
    return entryPoints(files, "hosted", `imported by code that ${from} generates`);
  });
}

function usesBundler({ strings, imports }: FileFacts): boolean {
  // Bun's bundler is a global, and needs no import.
  return strings.includes("Bun") || imports.some(({ specifier }) => BUNDLER.test(specifier));
}
