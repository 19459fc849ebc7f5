import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  LIMITS,
  parsePackageJson,
  parseShell,
  programName,
  runtimeOf,
  scriptsRunBy,
  withoutWrappers,
} from "#core";
import type { Checkout } from "#runner";
import type { Sources } from "../sources.js";

export interface BuiltSources {
  checkout: Pick<Checkout, "root">;
  sources: Pick<Sources, "snapshot">;
}

export function isShell(word: string): boolean {
  return /^((a|ba|c|da|k|mk|rba|tc|z)?sh|fish|pwsh|busybox)$/.test(programName(word));
}

/**
 * The names, in lower case, of all that a command line may start on its way to the project's code: through
 * package scripts, shell scripts and `#!` lines. Any word may be a program, as in `timeout 5 serve`.
 */
export async function startedPrograms(
  line: string,
  { checkout, sources }: BuiltSources,
): Promise<Set<string>> {
  const { snapshot } = sources;
  const paths = [...snapshot.files.keys()].filter((path) => basename(path) === "package.json");
  const packages = [...(await snapshot.read(paths))].map(([path, bytes]) => ({
    directory: join(checkout.root, dirname(path)),
    scripts: parsePackageJson(bytes)?.scripts ?? {},
  }));
  const names = new Set<string>();
  // Each shell script that may run, with the directory from which its paths are followed.
  const scripts = new Map([[line, checkout.root]]);
  const add = (script: string, directory: string): unknown =>
    scripts.has(script) || scripts.set(script, directory);
  for (const [script, start] of scripts) {
    for (const command of parseShell(script)) {
      const words = launchingWords(command.words);
      const directories = [checkout.root, ...command.directories.map((it) => resolve(start, it))];
      const runsShell = words.some((word) => isShell(word) || word === "." || word === "source");
      for (const word of words) {
        names.add(programName(word).toLowerCase());
        for (const file of directories.flatMap((it) => filesNamed(word, it))) {
          const text = readScript(file);
          const shebang = /^#!(.*)/.exec(text)?.[1];
          if (shebang !== undefined) add(shebang, start);
          // The shell runs a file that has no `#!` line itself.
          const isScript =
            shebang === undefined
              ? runsShell || word === withoutWrappers(command.words)[0]
              : shebang.split(/\s+/).some(isShell);
          if (isScript && !text.includes("\0")) add(text, dirname(file));
        }
      }
      // Which package's script is meant depends on flags and directories, so those of all packages count.
      for (const it of packages)
        for (const name of scriptsRunBy(words, it)) add(it.scripts[name]!, it.directory);
    }
  }
  return names;
}

/** A command's words, without those that are plainly data. A tool such as concurrently takes whole lines. */
function launchingWords(words: readonly string[]): string[] {
  const [program = "", ...args] = withoutWrappers(words);
  const script = runtimeOf(program) ? args.findIndex((it) => /^[^-].*\.[cm]?[jt]sx?$/.test(it)) : -1;
  const isTool = args[script]?.includes("node_modules/") ?? true;
  const data = /^(echo|printf)$/.test(program) ? args : isTool ? [] : args.slice(script + 1);
  return words.slice(0, words.length - data.length).flatMap((word) => word.split(/[\s;&|]+/).filter(Boolean));
}

/** A script finds its neighbours through an expansion, as in "$(dirname "$0")/serve.sh". */
function filesNamed(word: string, directory: string): string[] {
  const path = word.replace(/^.*(\$\w+|[)}`])\//, "");
  return [resolve(directory, path), resolve(directory, "node_modules/.bin", path)];
}

/** Empty for anything but a file of a script's size. */
function readScript(path: string): string {
  try {
    const status = statSync(path);
    return status.isFile() && status.size <= LIMITS.fileSize.most ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
