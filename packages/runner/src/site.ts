import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { scrubbedEnvironment } from "./environment.js";
import { execute, type Command, type Ending } from "./execute.js";
import { removeTree } from "./mirror.js";
import type { Sandbox } from "./sandbox.js";
import { DEFAULT_TIMEOUT_SECONDS, type RunnerSettings } from "./settings.js";

/** What all the commands of one checkout share. */
export interface Site {
  sandbox: Sandbox;
  settings: RunnerSettings;
  path: string[];
  /** Installed tools and packages, outside the checkout. */
  readable: string[];
  signal: AbortSignal | undefined;
}

/** The two directories in which a command may write. */
export interface Place {
  readonly root: string;
  /** Holds the temporary `home` and `tmp`. */
  readonly scratch: string;
}

export function clearScratch({ scratch }: Place): void {
  removeTree(scratch);
  for (const name of ["home", "tmp"]) mkdirSync(join(scratch, name), { recursive: true });
}

export function runAt(
  site: Site,
  { root, scratch }: Place,
  command: Command,
  network = false,
): Promise<Ending> {
  const readable = [...site.readable, ...(command.readable ?? [])];
  return execute({
    ...command,
    cwd: root,
    env: { ...scrubbedEnvironment(root, scratch, site.path), ...site.settings.env, ...command.env },
    timeoutSeconds: command.timeoutSeconds ?? site.settings.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    prefix: site.sandbox.prefix({ readable, writable: [root, scratch], network }),
    signal: site.signal,
  });
}
