import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { assertLoadable } from "../bundling.js";
import { GateError } from "../errors.js";
import { findTool, runTool, type ToolOptions, type ToolResult } from "../process.js";
import { gitEnvironment, READ_ONLY_SETTINGS } from "./environment.js";
import { isPartialClone, overlayIfReadOnly } from "./object-store.js";

export interface GitOptions extends Omit<ToolOptions, "env"> {
  /** Added to the repository's environment. */
  env?: NodeJS.ProcessEnv;
  /** Exit statuses besides 0 that are not failures. Any other one throws. */
  allow?: readonly number[];
}

export interface Repository {
  /** The top of the working tree; the git directory where there is none. */
  readonly root: string;
  readonly bare: boolean;
  readonly gitDir: string;
  readonly commonDir: string;
  /** Where git writes objects. It leads to all that the repository has. */
  readonly objectsDir: string;
  /** Holds the caches and the ledger. It may not exist yet. */
  readonly stateDir: string;
  readonly objectFormat: "sha1" | "sha256";
  readonly shallow: boolean;
  /** It was cloned with a filter, so some objects are still on the remote. */
  readonly partial: boolean;
  /** The program and environment behind `run`, for libraries that start git themselves. */
  readonly gitPath: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal | undefined;
  run(args: readonly string[], options?: GitOptions): Promise<ToolResult>;
  /** Standard output as text, without its last line break. */
  text(args: readonly string[], options?: GitOptions): Promise<string>;
}

export interface OpenOptions {
  signal?: AbortSignal;
  /** Honour the variables with which git shows a pre-receive hook the pushed objects. */
  quarantine?: boolean;
  /** Fetch no missing object. A partial clone would, through programs that its own settings may name. */
  offline?: boolean;
}

export async function openRepository(cwd: string, options: OpenOptions = {}): Promise<Repository> {
  assertLoadable();
  const repository = await findRepository(cwd, options);
  if (repository) return repository;
  throw new GateError(
    `${resolve(cwd)} is not inside a git repository.`,
    "Run this in a repository, name one with --cwd, or create one with `git init`.",
  );
}

/** Like `openRepository`, but a plain directory gives `undefined`. */
export async function findRepository(
  cwd: string,
  options: OpenOptions = {},
): Promise<Repository | undefined> {
  const { signal, quarantine = false, offline = false } = options;
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new GateError(`${resolve(cwd)} is not a directory.`, "Give --cwd a directory that exists.");
  }
  const gitPath = findTool("git", cwd);
  if (gitPath === undefined) {
    throw new GateError("git was not found on PATH, outside the repository.", "Install git 2.38 or later.");
  }
  const env = gitEnvironment(quarantine);
  if (offline) env.GIT_ALLOW_PROTOCOL = "";
  const flags = ["--git-dir", "--git-common-dir", "--show-object-format", "--is-shallow-repository"];
  const args = ["rev-parse", "--path-format=absolute", ...flags, "--is-inside-work-tree", "--show-toplevel"];
  const result = await runTool(gitPath, args, { cwd, env, signal });
  if (result.status !== 0 && result.stderr.includes("not a git repository")) return undefined;
  const [gitDir, commonDir, format, shallow, hasWorkTree, top] = result.stdout.toString().split("\n");
  // Without a working tree only --show-toplevel fails.
  const bare = hasWorkTree === "false";
  if (!gitDir || !commonDir || (result.status !== 0 && !bare)) throw gitFailure(args, result);
  if (format !== "sha1" && format !== "sha256") {
    throw new GateError(`${gitPath} is too old.`, "Install git 2.38 or later.");
  }
  const root = bare || !top ? gitDir : top;
  if (env.GIT_DIR !== undefined) env.GIT_DIR = gitDir;
  const ownObjects = join(commonDir, "objects");
  if (env.GIT_OBJECT_DIRECTORY === undefined) Object.assign(env, overlayIfReadOnly(ownObjects));

  const run: Repository["run"] = async (gitArgs, { allow = [], ...rest } = {}) => {
    const settings = { cwd: root, signal, ...rest, env: { ...env, ...rest.env } };
    const output = await runTool(gitPath, [...READ_ONLY_SETTINGS, ...gitArgs], settings);
    if (output.status === 0 || (output.status !== null && allow.includes(output.status))) return output;
    throw gitFailure(gitArgs, output);
  };
  return {
    root,
    bare,
    gitDir,
    commonDir,
    objectsDir: env.GIT_OBJECT_DIRECTORY ?? ownObjects,
    stateDir: join(commonDir, "fitness-gate"),
    objectFormat: format,
    shallow: shallow === "true",
    partial: isPartialClone(ownObjects),
    gitPath,
    env,
    signal,
    run,
    text: async (gitArgs, rest) => (await run(gitArgs, rest)).stdout.toString().replace(/\n$/, ""),
  };
}

function gitFailure(args: readonly string[], result: ToolResult): GateError {
  const command = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
  return new GateError(
    `git ${command} failed: ${result.stderr.trim() || `exit status ${result.status}`}`,
    "Fix what git reports (`git fsck` finds damaged objects), then try again.",
  );
}
