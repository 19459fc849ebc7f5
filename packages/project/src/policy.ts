// The files that make up the policy's evaluation: the judge. The kernel check loads this file without the rest.
import { posix } from "node:path";
import { decodeText, PACKAGE_MANAGERS, parseJsonObject, parsePackageJson, parseShell } from "#core";
import { joinDirectory, pathsNamedBy, programName, scriptsRunBy, SOURCE_EXTENSIONS } from "#core";
import { scriptNamesIn, unique, withoutWrappers, type ShellCommand } from "#core";
import { joinPath, upwards } from "./paths.js";

/** What the policy's `fitness` says of its judge. */
export interface JudgeDeclaration {
  command: string;
  files: readonly string[];
}

export interface Judge {
  /** Written as in the policy's `kernel`. A `!` takes files out of the judge alone. */
  patterns: string[];
  /** The command, and the package scripts that it runs. */
  lines: string[];
}

/** As much of a tree as it takes to follow package scripts. */
export interface TreeReader {
  read(path: string): Promise<Uint8Array | undefined>;
  list(): Promise<Iterable<string>> | Iterable<string>;
}

/** With one of these, a package manager runs the script of another package than the one it is started in. */
const OTHER_PACKAGE = /^(-[wCFr]|-ws|--(workspaces?|prefix|dir|cwd|filter|recursive)(=.*)?|workspaces?)$/;

/** They can set the shell and the Node options with which a script runs. */
const SCRIPT_SETTINGS = [".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml"];

/** The files that a program loads from its folder without being told to. */
const IMPLICIT_FILES = new Map<string, readonly string[]>([
  ...["npx", "npm", "pnpm", "yarn", "bunx"].map((name) => [name, SCRIPT_SETTINGS] as const),
  ["bun", ["bunfig.toml", ".env", ".env.local", ".env.development"]],
  ["deno", ["deno.json", "deno.jsonc"]],
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["promptfoo", ["promptfooconfig.*", ".env"]],
  ["vitest", ["vitest.config.*", "vite.config.*"]],
  ["jest", ["jest.config.*"]],
]);

/** Reads leniently. Whoever acts on the policy has checked it against the schema. */
export function declaredJudge(policy: Uint8Array | string): JudgeDeclaration | undefined {
  const { fitness } = parseJsonObject(typeof policy === "string" ? policy : decodeText(policy)) ?? {};
  const { command, files } = (fitness ?? {}) as Record<string, unknown>;
  if (typeof command !== "string") return undefined;
  return { command, files: Array.isArray(files) ? files.filter((it) => typeof it === "string") : [] };
}

/** A path counts whether or not it exists, so that a patch cannot add what the command would then load. */
export async function readJudge({ command, files }: JudgeDeclaration, tree: TreeReader): Promise<Judge> {
  const patterns: string[] = [];
  const pending = new Map([["", { line: command, folder: "." }]]);
  for (const { line, folder } of pending.values()) {
    for (const parsed of parseShell(line)) {
      const directories = parsed.directories.map((it) => joinDirectory(folder, it));
      patterns.push(...pathsOf({ ...parsed, directories }));
      // A tool such as concurrently takes whole command lines as arguments.
      const words = parsed.words.flatMap((word) => word.split(/\s+/));
      const implicit = words.flatMap((it) => IMPLICIT_FILES.get(programName(it).replace(/@.*/, "")) ?? []);
      patterns.push(
        ...directories.filter(isInTree).flatMap((it) => implicit.map((name) => posix.join(it, name))),
      );
      if (scriptNamesIn(words).length === 0) continue;
      for (const manifest of await manifestsFor(words, directories, tree)) {
        const bytes = await tree.read(manifest);
        const scripts = (bytes && parsePackageJson(bytes)?.scripts) ?? {};
        const home = posix.dirname(manifest);
        for (const name of scriptsRunBy(words, { scripts })) {
          // A `post` script that a patch added would print after the judge.
          patterns.push(...[`pre${name}`, name, `post${name}`].map((it) => pointerTo(manifest, it)));
          patterns.push(...SCRIPT_SETTINGS.flatMap((it) => [it, posix.join(home, it)]));
          pending.set(pointerTo(manifest, name), { line: scripts[name]!, folder: home });
        }
      }
    }
  }
  return { patterns: unique([...patterns, ...files]), lines: [...pending.values()].map(({ line }) => line) };
}

const isInTree = (directory: string): boolean => !/^(\/|\.\.(\/|$))/.test(directory);

/** The words that may name a file or a folder of the repository. */
function pathsOf(command: ShellCommand): string[] {
  const [program = ""] = withoutWrappers(command.words);
  if (["cd", "pushd", "echo", "printf"].includes(program)) return [];
  const launchers = command.words.slice(0, command.words.indexOf(program) + 1);
  const isManager = PACKAGE_MANAGERS.some(({ name }) => name === programName(program));
  const words = command.words
    // A package manager's arguments name scripts and packages, unless they end like a file's name.
    .filter((it) => (launchers.includes(it) ? it.includes("/") : !isManager || /\.\w+$/.test(it)))
    // Inline code names its files in quotes, and promptfoo its own as file: addresses.
    .flatMap((it) => [it, ...it.split(/["'`]|file:\/\//)]);
  return pathsNamedBy({ ...command, words })
    .filter((it) => !/^(\/|\.\.?(\/|$)|\*(\/|$)|!)|(^|\/)(-|node_modules(\/|$))|[#$"'`:;=\n]/.test(it))
    .filter((it) => !command.directories.includes(it))
    .flatMap((it) => (posix.extname(it) ? it : [it, `${it}.{${SOURCE_EXTENSIONS.join()}}`]));
}

async function manifestsFor(words: string[], directories: string[], tree: TreeReader): Promise<string[]> {
  if (words.some((it) => OTHER_PACKAGE.test(it)) || directories.some((it) => it.includes("*")))
    return [...(await tree.list())].filter((path) => posix.basename(path) === "package.json");
  // A package manager looks upwards for the nearest one.
  return directories
    .filter(isInTree)
    .flatMap((it) => upwards(joinPath("", it)))
    .map((folder) => joinPath(folder, "package.json"));
}

function pointerTo(manifest: string, script: string): string {
  return `${manifest}#/scripts/${script.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}
