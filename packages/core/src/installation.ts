import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

/** A CommonJS bundle has no `import.meta.url`. Modules ask for their files as they load, which must not throw. */
const HERE = (import.meta.url as string | undefined) ?? "file:///";

/**
 * The absolute path of a file of the fitness-gate package itself, such as `hooks/pre-push`. Other modules
 * cannot find one from their own address, which changes when they are bundled into the command. This one
 * is always three folders deep: in packages/core/src, packages/core/dist or the bundle's packages/cli/dist.
 * Call `assertNotBundled` before the file is used.
 */
export function installedFile(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, HERE));
}

function readManifest(): { name: string; version: string } {
  return JSON.parse(readFileSync(installedFile("package.json"), "utf8")) as { name: string; version: string };
}

export function installedVersion(): string {
  return readManifest().version;
}

let bundled: boolean | undefined;

/** Whether another program's bundler took this code out of its package, and so away from its files. */
export function isBundled(): boolean {
  try {
    return (bundled ??= readManifest().name !== "fitness-gate");
  } catch {
    return (bundled = true);
  }
}

/** Whether the dependencies that are loaded on first use, which no bundler sees, can be found from here. */
export function findsDependencies(): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve("@ts-morph/common"));
  } catch {
    return false;
  }
}

export const LEAVE_EXTERNAL =
  "Leave fitness-gate out of the bundle (with esbuild, `--external:fitness-gate`), and install it where the bundle runs.";
