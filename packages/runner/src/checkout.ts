import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { GateError, isInside, makeTempDir, removeTree, type Repository } from "#core";
import { createCopyPool, type WithCopy } from "./copy.js";
import type { Command } from "./execute.js";
import { SYSTEM_PATHS } from "./mounts.js";
import { prepare, type BuildFailure, type CheckoutOptions, type PreparedCheckout } from "./prepare.js";
import { removeLargeTree } from "./remove.js";
import { describeRunFailure, lastLines, type RunResult } from "./result.js";
import type { Confinement } from "./sandbox.js";
import { runCommand, type RunDirectories } from "./context.js";

export type { BuildFailure, CheckoutOptions };

/** A throw-away, built checkout of one tree. */
export interface Checkout extends RunDirectories, Omit<PreparedCheckout, "context" | "packages"> {
  /** Holds the checkout and its copies. */
  readonly directory: string;
  readonly confinement: Confinement;
  /** Runs a command in the checkout itself, so later copies hold what it wrote. */
  run(command: Command): Promise<RunResult>;
  withCopy: WithCopy;
  /** Opens another checkout of the tree, which is edited before it is built, and removed with this one. */
  variant(edit: NonNullable<CheckoutOptions["edit"]>): Promise<Checkout>;
  /** Whether a real path belongs to the system, or to an installed tool or package. */
  isInstalled(path: string): boolean;
  /**
   * Removes the checkout and its copies. Call it once every command has ended. With `inBackground`, the
   * removal of a large one goes on after this settles, even if the process exits.
   */
  close(options?: { inBackground: boolean }): Promise<void>;
}

/** Checks out, installs and builds a tree. A failed install or build does not throw: it is given in `failure`. */
export async function openCheckout(
  repository: Repository,
  tree: string,
  options: CheckoutOptions,
): Promise<Checkout> {
  const directory = makeTempDir();
  // As deep as its copies, since Plug'n'Play leads to the downloaded packages by relative paths.
  const directories = {
    root: join(directory, "0/repo"),
    scratch: join(directory, "0/s"),
    downloads: join(directory, "downloads"),
  };
  try {
    const { context, packages, ...prepared } = await prepare(repository, tree, directories, options);
    const installed = [...SYSTEM_PATHS, ...context.readable];
    const variants: Checkout[] = [];
    return {
      ...directories,
      ...prepared,
      directory,
      confinement: context.sandbox.confinement,
      run: (command) => runCommand(context, directories, command),
      withCopy: createCopyPool(context, directories.root, packages, directory),
      async variant(edit) {
        const variant = await openCheckout(repository, tree, { ...options, edit });
        variants.push(variant);
        return variant;
      },
      isInstalled(path) {
        const hasModules = path.includes("/node_modules/");
        if (path.startsWith(directory) && isInside(directory, path))
          return isInside(directories.downloads, path) || (hasModules && isInside(directories.root, path));
        return hasModules || installed.some((it) => path === it || path.startsWith(`${it}/`));
      },
      async close(how) {
        for (const variant of variants) await variant.close(how);
        // Whoever interrupts a run expects it to be over once it has ended.
        await removeLargeTree(directory, how?.inBackground === true && !repository.signal?.aborted);
      },
    };
  } catch (error) {
    removeTree(directory);
    throw error;
  }
}

/**
 * Builds a commit or tree, given by full id, in a new or empty directory, which is the caller's to remove.
 * A failed install or build throws, and leaves no directory. Reused packages are links into the
 * repository's node_modules; `reuseModules: false` makes the checkout independent of it.
 */
export async function buildCheckout(
  repository: Repository,
  tree: string,
  directory: string,
  options: CheckoutOptions,
): Promise<Confinement> {
  if (existsSync(directory) && readdirSync(directory).length > 0) {
    throw new GateError(`${directory} is not empty.`, "Name a new directory for the checkout.");
  }
  mkdirSync(directory, { recursive: true });
  const [root, temporary] = [realpathSync(directory), makeTempDir()];
  const directories = { root, scratch: join(temporary, "s"), downloads: join(root, ".git/downloads") };
  try {
    const { context, failure } = await prepare(repository, tree, directories, options);
    if (!failure) return context.sandbox.confinement;
    throw new GateError(describeBuildFailure(failure), `Fix the ${failure.stage}, then try again.`);
  } catch (error) {
    removeTree(root);
    throw error;
  } finally {
    removeTree(temporary);
  }
}

/** One sentence, then the end of the output. */
export function describeBuildFailure({ stage, command, ending }: BuildFailure): string {
  const output = lastLines(`${ending.stdout}${ending.stderr}`, 15);
  return `The ${stage} command \`${command}\` ${describeRunFailure(ending)}.${output && `\n${output}`}`;
}
