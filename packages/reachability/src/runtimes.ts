import {
  commandsThroughScripts,
  decodeText,
  GateError,
  isRegularFile,
  listSome,
  PACKAGE_MANAGERS,
  parsePackageJson,
  parseShell,
  pathsNamedBy,
  programName,
  runtimeOf,
  toPackageJson,
  unique,
  withoutWrappers,
  type Snapshot,
} from "#core";

const SHELL = /^(ba|da|k|z|a)?sh$/;
const OPTION_VARIABLES = ["BUN_OPTIONS", "DENO_V8_FLAGS"];
/** They only prepare for the program, or start it. */
const LAUNCHERS = new Set([
  ..."cd pushd popd set export unset trap echo printf test [ true false exit : . source eval npx".split(" "),
  ..."cat cp dirname mkdir pwd readlink realpath rm sleep".split(" "),
  ...PACKAGE_MANAGERS.flatMap(({ name }) => (runtimeOf(name) ? [] : name)),
]);

/**
 * For a scenario that did all that it should, and left no coverage. That is the scenario's fault only where its
 * command starts Node, so this throws for any other.
 */
export async function assertMeasurable(line: string, tree: Snapshot): Promise<void> {
  const started = (await commandsOf(line, tree)).flatMap(({ program }) => program ?? []);
  const programs = unique(started).filter((it) => !SHELL.test(it) && !LAUNCHERS.has(it));
  const silent = programs.find((it) => /^(bun|deno)$/.test(runtimeOf(it)?.name ?? ""));
  if (silent !== undefined) {
    throw new GateError(
      `\`${line}\` starts ${silent}, which left no record of what it ran.`,
      "Have the command keep BUN_OPTIONS, DENO_V8_FLAGS and NODE_OPTIONS, which `env -i` clears, and use a current release of the runtime.",
    );
  }
  if (programs.length === 0 || programs.some((it) => runtimeOf(it)?.isNode)) return;
  throw new GateError(
    `\`${line}\` starts ${listSome(programs)}, which the gate cannot measure: none of the project's code ran on Node, Bun or Deno.`,
    "Give the policy a command that runs the same entry point on one of those, or remove `commands` to turn the check off.",
  );
}

/** Throws if a command replaces the variable that has Bun or Deno measured, since that process would go unseen. */
export async function assertOptionsKept(line: string, tree: Snapshot): Promise<void> {
  for (const { settings } of await commandsOf(line, tree)) {
    const name = OPTION_VARIABLES.find((name) =>
      settings.some((it) => it.startsWith(`${name}=`) && !new RegExp(`\\$\\{?${name}`).test(it)),
    );
    if (name === undefined) continue;
    throw new GateError(
      `\`${line}\` replaces ${name}, which the gate sets in order to see what runs.`,
      `Have it add to the variable, as in ${name}="$${name}${name === "BUN_OPTIONS" ? " " : ","}--option".`,
    );
  }
}

interface StartedCommand {
  /** Its name, or that of its interpreter. */
  program: string | undefined;
  /** Its assignments as NAME=VALUE, then its words, which `env` and `export` take in the same form. */
  settings: string[];
}

/** The commands that a line starts, through package scripts, shell scripts and `#!` lines. */
async function commandsOf(line: string, tree: Snapshot): Promise<StartedCommand[]> {
  const started: StartedCommand[] = [];
  const bytes = (await tree.read(["package.json"])).get("package.json");
  const manifest = (bytes && parsePackageJson(bytes)) ?? toPackageJson({});
  const lines = new Set([line]);
  for (const next of lines) {
    for (const command of commandsThroughScripts([next], manifest)) {
      const settings = [
        ...command.assignments.map(({ name, value }) => `${name}=${value}`),
        ...command.words,
      ];
      const [program, ...args] = withoutWrappers(command.words);
      if (program === undefined) {
        started.push({ program, settings });
        continue;
      }
      const isShell = SHELL.test(programName(program));
      const paths = pathsNamedBy({ ...command, words: isShell ? args : [program], assignments: [] });
      const script = paths.find(
        (it) => (isShell || program.includes("/")) && isRegularFile(tree.files.get(it)),
      );
      const text = script === undefined ? "" : decodeText((await tree.read([script])).get(script)!);
      const [interpreter] = withoutWrappers(parseShell(/^#!(.*)/.exec(text)?.[1] ?? "")[0]?.words ?? []);
      const name = programName(isShell ? program : (interpreter ?? program));
      started.push({ program: name, settings });
      if (SHELL.test(name)) lines.add(text);
    }
  }
  return started;
}
