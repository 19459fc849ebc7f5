// Local imports whose file is not in the tree, and what the tool that writes that file has it import.
import { hasSourceExtension, SUBMODULE, withoutSourceExtension } from "#core";
import type { Convention } from "../conventions/convention.js";
import { CONVENTIONS } from "../conventions/index.js";
import type { EntryPoint } from "../entries/entry.js";
import { filesServedFrom } from "../entries/served-folder.js";
import { globMatcher } from "../globs.js";
import { below, folderOf, isUnder, joinPath, nameOf, upwards } from "../paths.js";
import type { Project } from "../project.js";
import { wordsIn } from "../roles/names.js";
import { readToolTexts, type TextImport, type ToolText } from "./text.js";

export interface Generator {
  /** The script or configuration that names the missing file, or the package.json that names its framework. */
  file: string;
  /** What the missing file will import. */
  entries: EntryPoint[];
}

/** Any other ending, as in `styles.css`, is that of an asset, which imports nothing. */
const CODE_NAME = /^[^.]*$|\.(gen|generated|g|config|routes?|client|server)$/;
const stems = new WeakMap<Project["paths"], Set<string>>();

/** A bundler's plug-in writes such a module during the build. */
export function isVirtual(specifier: string): boolean {
  return specifier.startsWith("virtual:");
}

/** The path that a specifier means, if it is a module of this repository and the tree lacks it. */
export function missingTarget(project: Project, specifier: string, from: string): string | undefined {
  if (/[?!*]|node_modules/.test(specifier)) return undefined;
  if (!hasSourceExtension(specifier) && !CODE_NAME.test(nameOf(specifier))) return undefined;
  if (isVirtual(specifier)) return isOfDependency(project, specifier, from) ? undefined : specifier;
  const targets = specifier.startsWith(".")
    ? [joinPath(folderOf(from), specifier)]
    : // `baseUrl` makes a path of every package's name, so only an alias that no package can have counts.
      /^(@\/|[~#$])/.test(specifier)
      ? project.resolver.aliasTargets(specifier, from).filter((it) => !it.endsWith(specifier))
      : [];
  if (targets.length === 0 || targets.some((it) => it.startsWith(".."))) return undefined;
  // A submodule's files are not listed, so nothing is known to be missing from it.
  if (targets.flatMap(upwards).some((it) => project.snapshot.files.get(it)?.mode === SUBMODULE))
    return undefined;
  let known = stems.get(project.paths);
  if (!known) {
    known = new Set(project.paths.map((it) => it.replace(/(\.d)?\.\w+$/, "")));
    stems.set(project.paths, known);
  }
  const exists = (stem: string): boolean => known.has(stem) || known.has(joinPath(stem, "index"));
  return targets.map(withoutSourceExtension).some(exists) ? undefined : withoutSourceExtension(targets[0]!);
}

/** As `virtual:pwa-register` is with vite-plugin-pwa. Such a module holds that package's own code. */
function isOfDependency({ packages }: Project, specifier: string, from: string): boolean {
  const [, owner = ""] = wordsIn(specifier);
  const { dependencies } = packages.around(from);
  return owner !== "plugin" && [...dependencies].some((it) => wordsIn(it).includes(owner));
}

/**
 * The tool that writes a missing file, where its text tells all that the file imports.
 *
 * @param tools The scripts and configurations to search.
 */
export async function findGenerator(
  project: Project,
  missing: { target: string; importer: string },
  tools: readonly string[],
): Promise<Generator | undefined> {
  const { target, importer } = missing;
  const home = project.packages.around(importer).folder;
  const near = tools.filter((it) => isUnder(project.packages.around(it).folder, home));
  const found: Generator[] = [];
  for (const [file, text] of await readToolTexts(project, near)) {
    const imported = new Set(text.imports.map(({ specifier }) => specifier));
    const output = text.strings.find((it) => !imported.has(it.text) && namesPath(project, it.text, target));
    if (!output) continue;
    const origin = {
      kind: "hosted" as const,
      reason: `imported by code that ${file} generates`,
    };
    const isComputed = text.imports.some(({ specifier }) => specifier.includes("*"));
    const strings = text.writesFiles
      ? text.strings.filter(() => isComputed)
      : text.strings.filter(({ block }) => block === output.block);
    const scanned = foldersNamed(project, file, strings)
      .filter((folder) => !isUnder(folder, importer))
      .flatMap((folder) =>
        filesServedFrom(project, folder).map((it): EntryPoint => ({
          file: it,
          ...origin,
          servedFolder: folder,
        })),
      );
    const written = (text.writesFiles ? text.imports : []).flatMap((it) =>
      templateImports(project, it, target).map((entry): EntryPoint => ({ ...entry, ...origin })),
    );
    const entries = [...scanned, ...written].filter((it) => project.roleOf(it.file).role === "production");
    if (entries.length > 0 || (text.writesFiles && !isComputed)) found.push({ file, entries });
  }
  const first = found.find(({ entries }) => entries.length > 0) ?? found[0];
  // Several tools may name the file, and the text does not tell which of them writes it.
  return first
    ? { file: first.file, entries: found.flatMap(({ entries }) => entries) }
    : frameworkGenerator(project, target);
}

/** A framework that generates the file beside a folder which its convention loads. */
function frameworkGenerator({ packages, sources }: Project, target: string): Generator | undefined {
  const home = packages.around(target);
  const isBeside = ({ generates, dependencies = [], files }: Convention): boolean => {
    const output = upwards(target).find((it) => nameOf(it) === generates);
    if (output === undefined || !dependencies.some((it) => home.dependencies.has(it))) return false;
    const matches = globMatcher(files);
    return sources
      .under(folderOf(output))
      .some((it) => matches(withoutSourceExtension(below(home.folder, it))));
  };
  return CONVENTIONS.some(isBeside) ? { file: home.path, entries: [] } : undefined;
}

/** Whether a string is the end of a missing file's path, or of a folder above it that holds no source either. */
function namesPath({ sources }: Project, text: string, target: string): boolean {
  const tail = withoutSourceExtension(text)
    .replace(/^(\.*\/)+|\/$/g, "")
    .replace(/\/index$/, "");
  if (!text.includes("/") && !hasSourceExtension(text)) return false;
  return upwards(target.replace(/\/index$/, "")).some(
    (path) => tail !== "" && `/${path}`.endsWith(`/${tail}`) && sources.under(path).length === 0,
  );
}

function foldersNamed({ packages }: Project, from: string, strings: ToolText["strings"]): string[] {
  const starts = new Set([folderOf(from), packages.around(from).folder]);
  const paths = strings.map(({ text }) => text.replace(/\/[^/]*\*.*/, "")).filter((it) => it.includes("/"));
  return [...new Set(paths.flatMap((path) => [...starts].map((start) => joinPath(start, path))))];
}

/** The files that an import in a template leads to, once the template is written to `target`. */
function templateImports(
  { resolver, patterns }: Project,
  { specifier, names }: TextImport,
  target: string,
): Pick<EntryPoint, "file" | "names" | "servedFolder">[] {
  if (!specifier.includes("*"))
    return resolver.resolve(specifier, target).map((file) => ({ file, ...(names && { names }) }));
  const targets = specifier.startsWith(".")
    ? [joinPath(folderOf(target), specifier)]
    : resolver.aliasTargets(specifier, target);
  return targets.flatMap((pattern) => {
    const servedFolder = folderOf(pattern.slice(0, pattern.indexOf("*") + 1));
    // A pattern such as `../*` says nothing of which files are meant.
    if (isUnder(servedFolder, target)) return [];
    return patterns.matching(pattern, target).map((file) => ({ file, servedFolder }));
  });
}
