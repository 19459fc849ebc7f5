import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedFile, parseShell, programName, shellWord, withoutWrappers } from "#core";
import type { Command, Copy } from "#runner";
import type { KeepCounts } from "../injected/job.mjs";
import { inputText } from "../injected/text.mjs";
import { DEFAULT_SCENARIO_SECONDS, type ScenarioSettings } from "../settings.js";
import { needsDriver, throughDriver } from "./drive.js";
import { LIBRARY_SCRIPT } from "./files.js";
import type { Scenario } from "./schema.js";
import { writeStandIns } from "./stand-ins.js";

export const PRELOAD = installedFile("packages/reachability/dist/injected/preload.cjs");
const PRELOAD_OPTION = `--require ${JSON.stringify(PRELOAD)}`;
/** One word, since a second would be taken for the subcommand in `bun run`. */
const BUN_PRELOAD_OPTION = shellWord(`--preload=${PRELOAD}`);

export interface Launch {
  command: Command;
  /** Where each process leaves its coverage. */
  dumps: string;
}

/** How to start a scenario in a copy, under coverage. */
export function prepareLaunch(
  scenario: Scenario,
  settings: ScenarioSettings,
  copy: Copy,
  keepCounts: boolean,
): Launch {
  const dumps = join(copy.scratch, "dumps");
  mkdirSync(dumps);
  if (keepCounts) writeFileSync(join(dumps, "keep-counts" satisfies KeepCounts), "");
  const maxSeconds = settings.timeoutSeconds ?? DEFAULT_SCENARIO_SECONDS;
  const node = realpathSync(process.execPath);
  const shared = {
    timeoutSeconds: Math.min(scenario.timeoutSeconds ?? maxSeconds, maxSeconds),
    readable: [join(PRELOAD, ".."), node],
    awaitChildren: true,
  };
  const path = [writeNodeShim(copy), ...writeStandIns(copy, scenario.programs)];
  const line = `PATH=${path.map(shellWord).join(":")}:$PATH; ${commandLine(scenario, settings)}`;
  const input = inputText(scenario.stdin);
  const env = {
    ...scenario.env,
    NODE_V8_COVERAGE: dumps,
    // Code from a cache carries no counters.
    NODE_DISABLE_COMPILE_CACHE: "1",
    JITI_SOURCE_MAPS: "1",
    NODE_OPTIONS: PRELOAD_OPTION,
    BUN_OPTIONS: BUN_PRELOAD_OPTION,
    FITNESS_GATE_BUN_OPTION: BUN_PRELOAD_OPTION,
    DENO_V8_FLAGS: `--log-function-events,--logfile=${join(dumps, "deno-%p-%t.log")}`,
  };
  const command = { ...shared, line, input, env };
  return {
    command: needsDriver(scenario) ? throughDriver(command, scenario, settings, copy, dumps) : command,
    dumps,
  };
}

/** A script such as `NODE_OPTIONS=--no-warnings node cli.js` drops the preload, and this `node` puts it back. */
function writeNodeShim({ scratch }: Copy): string {
  const directory = join(scratch, "bin");
  const script = `#!/bin/sh
own=${shellWord(PRELOAD_OPTION)}
case $NODE_OPTIONS in *"$own"*) ;; *) export NODE_OPTIONS="$own $NODE_OPTIONS" ;; esac
set -f
IFS=:
for it in $PATH; do
  [ -f "$it/node" ] && [ -x "$it/node" ] && ! [ "$it/node" -ef "$0" ] && exec "$it/node" "$@"
done
exec ${shellWord(process.execPath)} "$@"
`;
  mkdirSync(directory);
  writeFileSync(join(directory, "node"), script, { mode: 0o755 });
  return directory;
}

export function commandLine({ command: name, args = [] }: Scenario, { commands }: ScenarioSettings): string {
  const command = commands[name]!;
  const start = typeof command === "string" ? command.trim() : `${command.run ?? "node"} ${LIBRARY_SCRIPT}`;
  const separator = args.length > 0 && endsInNpmOptions(start) ? ["--"] : [];
  return [start, ...separator, ...args.map(shellWord)].join(" ");
}

/** Without `--`, npm would take a scenario's arguments for its own options, and some of those start other programs. */
function endsInNpmOptions(line: string): boolean {
  const [last] = parseShell(line).toSorted((a, b) => b.end - a.end);
  const [program = "", ...args] = withoutWrappers(last?.words ?? []);
  return programName(program) === "npm" && !args.includes("--");
}
