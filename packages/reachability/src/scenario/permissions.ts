import { isBuiltin } from "node:module";
import { nearest } from "#core";
import { isReservedVariable } from "#runner";
import { loadFunctionReader } from "#source";
import { commandLines, listOf, type ScenarioSettings } from "../settings.js";
import { hasModelUrl } from "./drive.js";
import type { Scenario } from "./schema.js";
import { standInRefusal } from "./stand-ins.js";
import type { BuiltSources } from "./started-programs.js";

/** They load or start other code. */
const LOADING_BUILTIN = /^(node:)?(module|vm|child_process|worker_threads|cluster|inspector|repl|test)(\/|$)/;

/** Why a scenario may not run under these settings; `undefined` when it may. */
export async function whyNotAllowed(
  scenario: Scenario,
  { settings, ...tree }: BuiltSources & { settings: ScenarioSettings },
): Promise<string | undefined> {
  const { commands, variables = [] } = settings;
  if (!Object.hasOwn(commands, scenario.command)) {
    const guess = nearest(scenario.command, Object.keys(commands));
    return `the policy has no command "${scenario.command}"; the nearest is "${guess}"`;
  }
  const names = Object.keys(scenario.env ?? {});
  const reserved = names.find(isReservedVariable);
  if (reserved !== undefined) return `no scenario may set ${reserved}`;
  const unlisted = names.filter((name) => !variables.includes(name));
  if (unlisted.length > 0) {
    const needed = JSON.stringify([...variables, ...unlisted]).replaceAll('","', '", "');
    return `it sets ${unlisted.join(", ")}, which the policy's \`scenarios.variables\` does not list. The policy would need "scenarios": { "variables": ${needed} }`;
  }
  const { args, env, files, script } = scenario;
  const command = commands[scenario.command]!;
  if (
    scenario.model &&
    listOf(settings.modelUrl).length === 0 &&
    !hasModelUrl([args, env, files, script, command])
  ) {
    return `it uses a model, and nothing gives the program that model's address. It holds no {modelUrl} in an argument, a variable or a file, and the policy's \`scenarios.modelUrl\` names no variable. For a program that reads OPENAI_BASE_URL, the policy would need "scenarios": { "modelUrl": ["OPENAI_BASE_URL"] }`;
  }
  const refusal =
    terminalRefusal(scenario) ??
    (await standInRefusal(scenario.programs, commandLines({ command })[0]!, tree));
  if (refusal !== undefined) return refusal;
  if (typeof command === "string") {
    return scenario.script === undefined
      ? undefined
      : `it has a \`script\`, but "${scenario.command}" is not a library`;
  }
  if (scenario.script === undefined)
    return `"${scenario.command}" is a library, so the scenario needs a \`script\``;
  return scriptRefusal(listOf(scenario.script).join("\n"), listOf(command.library));
}

/** A terminal has keys and a screen where other programs have streams. */
function terminalRefusal({ terminal, stdin, steps = [], expect = {} }: Scenario): string | undefined {
  if (terminal) {
    const usesStreams =
      (stdin ?? expect.stdout ?? expect.stderr) !== undefined || steps.some((it) => "stdin" in it);
    return usesStreams
      ? "at a `terminal`, write `keys` for `stdin`, and `screen` for `stdout` and `stderr`"
      : undefined;
  }
  const usesTerminal = expect.screen !== undefined || steps.some((it) => !("stdin" in it || "path" in it));
  return usesTerminal ? '`keys` and `screen` need `"terminal": true`' : undefined;
}

async function scriptRefusal(script: string, entries: readonly string[]): Promise<string | undefined> {
  const imports = (await loadFunctionReader()).listImports("script.mjs", script);
  const allowed = `a script may import only ${entries.map((it) => `"${it}"`).join(", ")} and Node's own modules`;
  for (const specifier of imports) {
    if (specifier === undefined) return `its script loads code that it does not name; ${allowed}`;
    if (LOADING_BUILTIN.test(specifier))
      return `its script imports "${specifier}", which can load other code`;
    if (!entries.includes(specifier) && !isBuiltin(specifier))
      return `its script imports "${specifier}"; ${allowed}`;
  }
  return undefined;
}
