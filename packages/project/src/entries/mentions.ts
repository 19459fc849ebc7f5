// Source files that are named in text which is not JavaScript: manifests, shell scripts, pages.
import { joinDirectory, parseShell, RUNTIME_PATTERN, SOURCE_EXTENSION_PATTERN } from "#core";
import { folderOf, joinPath } from "../paths.js";
import type { Project } from "../project.js";

export interface Mention {
  path: string;
  /** It is `run` by a command, is the value of a `key` such as `main`, or is only `named`. */
  how: "run" | "key" | "named";
  /** Where the `cd` commands before it lead, if there are any. */
  directories?: string[];
}

/** Words after a runtime's name that are not the file to run. */
export const RUNTIME_SUBCOMMANDS: ReadonlySet<string> = new Set([
  "run",
  "start",
  "watch",
  "task",
  "test",
  "build",
  "install",
]);

const PATH_END = new RegExp(String.raw`${SOURCE_EXTENSION_PATTERN}(?![\w-]|\.\w)`, "g");
const PATH_CHARACTER = /[\p{L}\d_@.${}*/~+[\]-]/u;
const RUNTIME = new RegExp(String.raw`(?:^|[^\w.-])(?:${RUNTIME_PATTERN}|NODE\w*)\}?["']?[\s,]`);
const ENTRY_KEY =
  /\b(?:main|entry|entry_?[pP]oint|entry_?[fF]ile|handler|script|scriptFile|module|worker|command|exec|bin)["']?\s*[:=]\s*["']?$/;
/** `node dist/server`, and `["node", "dist/server"]`. */
const EXTENSIONLESS_RUN = new RegExp(
  String.raw`\b${RUNTIME_PATTERN}["',\s]+(?:-[\w=-]+["',\s]+)*([\w.@-]*/[\w@/-]+|[a-z][\w-]*)(?=["'\s\]]|$)`,
  "g",
);
/** AWS Lambda's `handler: src/jobs.run` names a file and one of its exports. */
const HANDLER = /\b[hH]andler["']?\s*[:=]\s*["']?([\w./-]+)\.\w+/g;
/** Settings often leave the extension out, as Expo's `plugins: ["./plugins/with-theme"]` does. */
const QUOTED_MODULE = /["'](\.\.?\/(?:[\w.@-]+\/)*[\w-]+)["']/g;
const COMMENT_LINE = /^\s*(#|\/\/)/;
const CHANGE_OF_DIRECTORY = /(\(\s*)?\b(cd|pushd)\s/;
/** How far back from a path the text is read. A minified file is one line, so a line is no bound. */
const MAX_PATH_LENGTH = 300;
const MAX_CONTEXT = 160;

/** Each run of path characters that ends in a source extension. */
export function sourcePathsIn(text: string): { path: string; offset: number }[] {
  return [...text.matchAll(PATH_END)].flatMap(({ index, 0: extension }) => {
    let offset = index;
    while (offset > 0 && index - offset < MAX_PATH_LENGTH && PATH_CHARACTER.test(text[offset - 1]!)) offset--;
    return offset === index ? [] : { path: text.slice(offset, index + extension.length), offset };
  });
}

/** The relative paths without an extension that stand in quotes. Only in a tool's settings do they tell much. */
export function quotedModulesIn(text: string): string[] {
  return [...text.matchAll(QUOTED_MODULE)]
    .filter(({ index }) => !COMMENT_LINE.test(lineBefore(text, index)))
    .map(([, path]) => path!);
}

/** This searches the text, since a command may stand in any format: JSON, YAML, a Dockerfile, a service file. */
export function mentionsIn(text: string, isShellScript = false): Mention[] {
  const captured = (pattern: RegExp): { path: string; offset: number }[] =>
    Array.from(text.matchAll(pattern), ({ 0: match, 1: path, index }) => ({
      path: path!,
      offset: index + match.lastIndexOf(path!),
    }));
  const found = [
    ...sourcePathsIn(text).map((it) => ({ ...it, how: useAt(text, it.offset) })),
    ...captured(EXTENSIONLESS_RUN)
      .filter(({ path }) => !RUNTIME_SUBCOMMANDS.has(path))
      .map((it) => ({ ...it, how: "run" as const })),
    ...captured(HANDLER).map((it) => ({ ...it, how: "key" as const })),
  ].filter(({ offset }) => !COMMENT_LINE.test(lineBefore(text, offset)));
  const commands =
    isShellScript && found.length > 0 && CHANGE_OF_DIRECTORY.test(text) ? parseShell(text) : [];
  return found.map(({ path, how, offset }) => {
    const directories = isShellScript
      ? commands.findLast(({ start, end }) => start <= offset && offset < end)?.directories
      : directoriesAfter(lineBefore(text, offset));
    return { path, how, ...(directories && { directories }) };
  });
}

function useAt(text: string, offset: number): Mention["how"] {
  const line = lineBefore(text, offset);
  // A list of arguments may stand on lines of its own, below the command.
  const command = /^[\s"'[-]*$|args/.test(line) ? contextBefore(text, offset) : line;
  return RUNTIME.test(command) ? "run" : ENTRY_KEY.test(line) ? "key" : "named";
}

function contextBefore(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - MAX_CONTEXT), offset);
}

function lineBefore(text: string, offset: number): string {
  const context = contextBefore(text, offset);
  return context.slice(context.lastIndexOf("\n") + 1);
}

/** Where the start of a line leads, as `web: cd server && node ` does in a Procfile. */
function directoriesAfter(line: string): string[] | undefined {
  const start = line.search(CHANGE_OF_DIRECTORY);
  return start === -1 ? undefined : parseShell(`${line.slice(start)}path`).at(-1)?.directories;
}

/** The source files that a mention in the file `from` stands for. */
export function resolveMention(project: Project, mention: Omit<Mention, "how">, from: string): string[] {
  const { path, directories = [] } = mention;
  // A directory with an unknown start, such as "$ROOT/server", is searched for by the rest.
  const moved = directories
    .filter((it) => it !== "." && !path.includes("$"))
    .flatMap((it) => resolvePath(project, joinDirectory(it, path).replace(/^\*\//, ""), from));
  const mayStay = moved.length === 0 || directories.includes(".");
  return [...moved, ...(mayStay ? resolvePath(project, path, from) : [])];
}

/** Nothing says where a launcher is run from. A path after a variable or a leading slash may start anywhere. */
function resolvePath({ sources, packages, patterns }: Project, path: string, from: string): string[] {
  const starts = new Set([folderOf(from), packages.around(from).folder, folderOf(folderOf(from)), ""]);
  const parts = path.replace(/^\[|\$\{\/\}/g, "/").split("/");
  const known = parts.slice(parts.findLastIndex((part) => /[$~{}]/.test(part)) + 1);
  if (known.some((part) => part.includes("*"))) return patterns.files(`./${known.join("/")}`, from);
  const isAbsolute = known[0] === "";
  for (const skipped of isAbsolute ? known.keys() : [0]) {
    for (const start of starts) {
      const found = sources.at(joinPath(start, known.slice(skipped).join("/")));
      if (found.length > 0) return found;
    }
  }
  return [];
}
