// A scenario's `programs`. The gate writes each script, and the scenario's text stands in it only as quoted words.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_MANAGERS, runtimeOf, shellWord } from "#core";
import type { Copy } from "#runner";
import type { Answer, Scenario } from "./schema.js";
import { isShell, startedPrograms, type BuiltSources } from "./started-programs.js";

/** They start whichever program they are given. */
const LAUNCHERS = [
  "env",
  "npx",
  "pnpx",
  "bunx",
  "yarnpkg",
  "corepack",
  ...PACKAGE_MANAGERS.map(({ name }) => name),
];

/** Why some stand-ins may not be used with a command line; `undefined` when they may. */
export async function standInRefusal(
  programs: Scenario["programs"] = {},
  line: string,
  tree: BuiltSources,
): Promise<string | undefined> {
  const names = Object.keys(programs);
  if (names.length === 0) return undefined;
  const started = await startedPrograms(line, tree);
  const reasonFor = (name: string): string | undefined => {
    if (runtimeOf(name)) return "is a runtime";
    if (isShell(name)) return "is a shell";
    if (LAUNCHERS.includes(name)) return "starts other programs";
    return started.has(name) ? "the policy's command starts" : undefined;
  };
  for (const name of names) {
    // On macOS, a file named NODE answers to `node`.
    const reason = reasonFor(name.toLowerCase());
    if (reason) return `its \`programs\` may not replace ${name}, which ${reason}`;
  }
  return undefined;
}

/** Writes the stand-ins, and returns the directories to put on PATH. */
export function writeStandIns({ scratch }: Copy, programs: Scenario["programs"]): string[] {
  if (!programs) return [];
  const directory = join(scratch, "programs");
  mkdirSync(directory);
  for (const [name, answers] of Object.entries(programs))
    writeFileSync(join(directory, name), standInScript(name, [answers].flat()), { mode: 0o755 });
  return [directory];
}

/** It uses only the shell's own commands, since any other could be a stand-in too. */
function standInScript(name: string, answers: readonly Answer[]): string {
  const cases = answers.map(({ args = "", stdout = "", stderr = "", exitCode = 0, readsInput }) => {
    const read = readsInput ? "while read -r _; do :; done; " : "";
    const print = `printf %s ${shellWord(stdout)}; printf %s ${shellWord(stderr)} >&2`;
    return `*${shellWord(args)}*) ${read}${print}; exit ${exitCode} ;;`;
  });
  const complaint = `printf '%s\\n' "The stand-in for ${name} has no answer to: $*" >&2`;
  return ["#!/bin/sh", 'case "$*" in', ...cases, "esac", complaint, "exit 1", ""].join("\n");
}
