// What a path says by itself, before anything else is known of the tree.
import { isSourcePath, LruCache, SOURCE_EXTENSION_PATTERN } from "#core";
import { folderOf, nameOf } from "../paths.js";
import {
  FIXTURE_FOLDERS,
  LOOSE_TEST_FILES,
  NAME_RULES,
  SOURCE_FOLDERS,
  TEST_FILES,
  TOOL_CONFIGS,
  type NameRule,
} from "./name-rules.js";
import { PRODUCTION, type FileRole } from "./role.js";

/** A rule that a file's name, or a folder above it, matches. */
export interface NameMatch {
  rule: NameRule;
  /** The path of what has the name. */
  named: string;
  isFolder: boolean;
}

/** `parseHTMLFile` and `parse_html-file` both give parse, html, file. */
export function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

function anyOf(patterns: readonly string[]): RegExp {
  const sources = patterns.map((pattern) => pattern.replaceAll(".", "\\.").replaceAll("*", ".*"));
  return new RegExp(`^(?:${sources.join("|") || "(?!)"})$`, "s");
}

/** Gives the rules that a name matches, given each rule's patterns for the name and for its words. */
function ruleFinder(
  patternsOf: (rule: NameRule) => [names: readonly string[], words: readonly string[]],
): (name: string) => NameRule[] {
  const rows = NAME_RULES.map((rule) => {
    const [names, words] = patternsOf(rule);
    return { rule, names, name: anyOf(names), words: anyOf(words) };
  });
  // Every path of a tree is asked about and few match, so two searches turn most of them away.
  const anyName = anyOf(rows.flatMap(({ names }) => names));
  const anyWords = new RegExp(
    NAME_RULES.flatMap(({ words = [] }) => words)
      .join("|")
      .replaceAll(" ", "[^a-z]*"),
    "i",
  );
  return (name) => {
    const words = anyWords.test(name) ? wordsIn(name).join(" ") : undefined;
    if (words === undefined && !anyName.test(name)) return [];
    return rows
      .filter((row) => row.name.test(name) || (words && row.words.test(words)))
      .map(({ rule }) => rule);
  };
}

const rulesOfFolder = ruleFinder(({ folders = [], words = [] }) => [folders, words]);
const rulesOfFile = ruleFinder(({ files = [], words = [] }) => [
  files,
  [...words, ...words.map((it) => `* ${it}`)],
]);

/** Many files share each folder, and many callers ask about each file. */
const folderMatches = new LruCache<string, NameMatch[]>(1000);

function matchFolder(folder: string): NameMatch[] {
  if (folder === "") return [];
  const known = folderMatches.get(folder);
  if (known) return known;
  const own = rulesOfFolder(nameOf(folder)).map((rule) => ({ rule, named: folder, isFolder: true }));
  return folderMatches.set(folder, merge(matchFolder(folderOf(folder)), own));
}

function merge(first: NameMatch[], second: NameMatch[]): NameMatch[] {
  if (first.length === 0 || second.length === 0) return first.length === 0 ? second : first;
  return [...first, ...second].sort((a, b) => NAME_RULES.indexOf(a.rule) - NAME_RULES.indexOf(b.rule));
}

/** The matches in a path, in the order of the rules. */
export function matchNames(path: string): readonly NameMatch[] {
  const name = nameOf(path);
  // A dotfile such as .mcp.json may be a host's manifest. Only a script is taken for a tool's configuration.
  const isDataDotfile = name.startsWith(".") && !isSourcePath(path);
  const rules = isDataDotfile
    ? []
    : rulesOfFile(name.includes(".") ? name.slice(0, name.lastIndexOf(".")) : name);
  const own = rules.map((rule) => ({ rule, named: path, isFolder: false }));
  return merge(own, matchFolder(folderOf(path)));
}

export function roleOfMatch({ rule: { role, purpose }, named, isFolder }: NameMatch): FileRole {
  const reason = isFolder ? `it is under ${named}/, a folder of ${purpose}` : `it has a name for ${purpose}`;
  return { role, reason };
}

export function hasSourceFolder(folder: string): boolean {
  return folder.split("/").some((name) => SOURCE_FOLDERS.includes(name));
}

/** Whether a name needs no evidence. In Go or Python, `_test` is how a test is declared. */
export function isUnambiguous({ rule, named }: NameMatch): boolean {
  return !rule.needs || (rule === LOOSE_TEST_FILES && /\.(go|py|rb|rs|exs|dart|sh|cc|cpp|c)$/.test(named));
}

/** Whether a name counts where no evidence can be had. */
export function isPlausible(match: NameMatch, isInSource: boolean): boolean {
  const byPlace = match.rule.needs?.some(
    (it) => it === "top of a package" || it === "outside source folders",
  );
  return isUnambiguous(match) || (byPlace === true && !isInSource);
}

/** A role from the path alone, for callers that have no tree. `Project.roleOf` weighs evidence too. */
export function roleByName(path: string): FileRole {
  // A manifest shows that the folder above it holds a package.
  const isManifest = /^(package|[jt]sconfig.*)\.json$/.test(nameOf(path));
  const match = matchNames(path).find((it) =>
    isPlausible(it, !isManifest && hasSourceFolder(folderOf(it.named))),
  );
  return match ? roleOfMatch(match) : PRODUCTION;
}

/** Whether test runners find a file by its name, as opposed to a helper that lies among the tests. */
export function isTestName(path: string): boolean {
  return (
    /^test[_.-]/.test(nameOf(path)) ||
    matchNames(path).some(({ rule }) => rule === TEST_FILES || rule === LOOSE_TEST_FILES)
  );
}

/** Whether a file is data for tests. */
export function isFixture(path: string): boolean {
  return folderOf(path)
    .split("/")
    .some((name) => FIXTURE_FOLDERS.includes(name));
}

/** Whether a file is named as tools' configuration is, such as vite.config.ts. */
export function isToolConfig(path: string): boolean {
  return nameOf(path).includes(".conf") && matchNames(path).some(({ rule }) => rule === TOOL_CONFIGS);
}

/** A script with one of these words in its name may list a bundler's inputs and outputs. */
const BUILD_WORDS = [
  "build",
  "bundle",
  "compile",
  "forge",
  "esbuild",
  "rollup",
  "rolldown",
  "webpack",
  "rspack",
  "vite",
  "tsup",
  "tsdown",
];
const BUILD_SCRIPT_NAME = new RegExp(
  `(^|[._-])(${BUILD_WORDS.join("|")})([._-].*)?${SOURCE_EXTENSION_PATTERN}$`,
);

/** Whether a script may list a bundler's inputs and outputs, such as scripts/build.mjs or vite.config.ts. */
export function isBuildScript(path: string): boolean {
  return BUILD_SCRIPT_NAME.test(nameOf(path)) && !/(^|\/)(src|examples?)\//.test(path);
}
