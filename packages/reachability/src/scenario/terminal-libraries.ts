import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type * as Xterm from "@xterm/headless";
import { describeFailure, EnvironmentError } from "#core";

const PTY = "@lydell/node-pty";
const PTY_BINARY = `${PTY}-${process.platform}-${process.arch}`;
const XTERM = "@xterm/headless";

/** Source maps, types, documentation and the builds that `require` does not load. */
const UNUSED = /\.(map|md|mjs|ts)$|^node_modules$/;

export function loadXterm(): typeof Xterm {
  return createRequire(import.meta.url)(XTERM) as typeof Xterm;
}

/**
 * Copies the libraries that the driver needs for a terminal, and returns a path from which to require them.
 * Mounting them would not do: pnpm links them from elsewhere, and under Plug'n'Play they lie in archives that
 * only this process can read.
 */
export function copyTerminalLibraries(directory: string): string {
  for (const [name, manifest] of Object.entries(findManifests()))
    copyTree(dirname(manifest), join(directory, "node_modules", name));
  return join(directory, "index.js");
}

function findManifests(): Record<string, string> {
  try {
    const require = createRequire(import.meta.url);
    // A binary that does not load here is the machine's fault, and must not be reported as the scenario's.
    require(PTY);
    const pty = require.resolve(`${PTY}/package.json`);
    return {
      [PTY]: pty,
      [PTY_BINARY]: createRequire(pty).resolve(`${PTY_BINARY}/package.json`),
      [XTERM]: require.resolve(`${XTERM}/package.json`),
    };
  } catch (error) {
    const [cause] = describeFailure(error).message.split("\n");
    throw new EnvironmentError(
      `A scenario needs a terminal, but its libraries do not load. ${cause}`,
      `Install fitness-gate again on this machine, with its optional dependency ${PTY_BINARY}. On Linux it needs glibc.`,
      { cause: error },
    );
  }
}

/** `cpSync` cannot read Yarn's archives. */
function copyTree(from: string, to: string): void {
  const status = statSync(from);
  if (!status.isDirectory()) return writeFileSync(to, readFileSync(from), { mode: status.mode });
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) if (!UNUSED.test(name)) copyTree(join(from, name), join(to, name));
}
