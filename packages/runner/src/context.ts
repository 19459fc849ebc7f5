import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeTree } from "#core";
import { scrubbedEnvironment } from "./environment.js";
import { execute, type Command } from "./execute.js";
import { assertFreeSpace } from "./faults.js";
import { watchMissingContent, type MissingContent } from "./missing-content.js";
import type { RunResult } from "./result.js";
import type { Sandbox } from "./sandbox.js";
import { DEFAULT_TIMEOUT_SECONDS, type RunnerSettings } from "./settings.js";
import type { ToolAccess } from "./version-managers.js";

/** What all the commands of one checkout share. `readable` is the installed tools and packages outside it. */
export interface RunContext extends ToolAccess {
  sandbox: Sandbox;
  settings: RunnerSettings;
  /** The directories of PATH. */
  path: string[];
  missing: readonly MissingContent[];
  signal: AbortSignal | undefined;
}

/** The directories in which a command may write. */
export interface RunDirectories {
  readonly root: string;
  /** Holds the temporary `home` and `tmp`. */
  readonly scratch: string;
  /** What package managers download. A copy has none, and reads that of its checkout. */
  readonly downloads?: string;
}

export function clearScratch({ home }: RunContext, { scratch }: RunDirectories): void {
  removeTree(scratch);
  for (const name of ["home", "tmp"]) mkdirSync(join(scratch, name), { recursive: true });
  const entries = Object.entries(home);
  for (const [name, content] of entries) {
    // One manager's directory may lie in another's, and nothing may be written through a link.
    if (entries.some(([outer]) => name.startsWith(`${outer}/`))) continue;
    const path = join(scratch, "home", name);
    mkdirSync(dirname(path), { recursive: true });
    if ("link" in content) symlinkSync(content.link, path);
    else writeFileSync(path, content.text);
  }
}

export async function runCommand(
  context: RunContext,
  { root, scratch, downloads }: RunDirectories,
  command: Command,
  network = command.network ?? false,
): Promise<RunResult> {
  const writable = [
    root,
    scratch,
    ...(downloads === undefined ? [] : [downloads]),
    ...(command.writable ?? []),
  ];
  const readable = [...context.readable, ...(command.readable ?? [])].filter((it) => it !== downloads);
  const env = {
    ...context.env,
    ...scrubbedEnvironment(root, scratch, context.path),
    ...context.settings.env,
  };
  const findNeeded = watchMissingContent(root, context.missing);
  const result = await execute({
    ...command,
    cwd: root,
    env: { ...env, ...command.env },
    timeoutSeconds: command.timeoutSeconds ?? context.settings.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    prefix: context.sandbox.prefix({ readable, writable, network }),
    signal: context.signal,
  });
  assertFreeSpace(scratch);
  return { ...result, needed: findNeeded(result.stdout + result.stderr) };
}
