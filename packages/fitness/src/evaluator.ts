// Builds one tree, and runs the evaluation on it.
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GateError, isRegularFile, MASK, objectId, realPath, unique, type Repository } from "#core";
import { describeRunFailure, lastLines, openCheckout } from "#runner";
import type { Checkout, CheckoutOptions, RunResult } from "#runner";
import type { Access } from "./access.js";
import type { FitnessSettings } from "./policy.js";
import type { Failure, Run } from "./rounds.js";
import { parseScore } from "./score.js";
import { foldersAbove, readToolchain, type Judge, type Toolchain } from "./toolchain.js";

/** bubblewrap takes 9,000 arguments, and each mount needs three. This many files, and as many folders. */
const MOST_MOUNTS = 1400;

export interface EvaluatorOptions {
  fitness: FitnessSettings;
  access: Access;
  checkout: CheckoutOptions;
  judge: Judge;
}

export interface Evaluator {
  checkout: Checkout;
  run(): Promise<Run>;
}

/** It has a checkout of its own, since the project's tests may have rewritten anything in the shared one. */
export async function openEvaluator(
  repository: Repository,
  tree: string,
  options: EvaluatorOptions,
): Promise<Evaluator> {
  const { fitness, access } = options;
  // The build may read the paths that `commands` name, and it must not read the cases.
  const command = access.cases.reduce((line, path) => line.replaceAll(path, "cases"), fitness.command);
  const checkout = await openCheckout(repository, tree, { ...options.checkout, commands: [command] });
  const files = options.judge.files.filter((path) => isRegularFile(checkout.snapshot.files.get(path)));
  let checking: Promise<Failure | undefined> | undefined;
  let toolchain: Toolchain | undefined;
  return {
    checkout,
    async run() {
      assertCasesHidden(checkout, options);
      const failure = await (checking ??= checkBuild(repository, checkout, files));
      if (failure) return { failure };
      toolchain ??= readToolchain(checkout, options.judge, repository.root);
      const run = await evaluate(checkout, files, options);
      return "score" in run ? { score: { ...run.score, toolchain } } : run;
    },
  };
}

function assertCasesHidden(
  checkout: Checkout,
  { access: { cases }, checkout: settings }: EvaluatorOptions,
): void {
  const { kind, reason } = checkout.confinement;
  if (cases.length > 0 && kind !== "bubblewrap" && settings.confinement !== "off") {
    throw new GateError(
      `\`fitness.cases\` needs bubblewrap to keep the cases from the patch, but ${reason}.`,
      'Install bubblewrap. To let the patch\'s code read and copy the cases, set `runner.confinement` to "off".',
    );
  }
  if (cases.some((path) => checkout.isInstalled(path))) {
    throw new GateError(
      "`fitness.cases` lies in a folder that the build, the scenarios and the tests can read too.",
      "Move the cases out of the system's folders and of `runner.mounts`, and pass them by $FITNESS_GATE_CASES.",
    );
  }
}

async function checkBuild(
  { objectFormat }: Repository,
  checkout: Checkout,
  judge: readonly string[],
): Promise<Failure | undefined> {
  if (checkout.failure) {
    const { stage, ending } = checkout.failure;
    return { kind: "build", stage, problem: describeRunFailure(ending)!, output: endOfOutput(ending, []) };
  }
  const { root, snapshot } = checkout;
  const differing = judge.filter((path) => {
    // Through a linked folder, the same file would load other files beside it.
    const isFile =
      realPath(join(root, path)) === join(root, path) &&
      existsSync(join(root, path)) &&
      lstatSync(join(root, path)).isFile();
    return (
      !isFile ||
      objectId(objectFormat, "blob", readFileSync(join(root, path))) !== snapshot.files.get(path)!.id
    );
  });
  // A file in Git LFS always differs from its blob, which only points to the content.
  const blobs = await snapshot.read(differing);
  const files = differing.filter(
    (path) => !blobs.get(path)?.subarray(0, 40).includes("version https://git-lfs"),
  );
  return files.length > 0 ? { kind: "judge-rewritten", files } : undefined;
}

/** Each run has a fresh copy, so none can leave answers for the next. */
async function evaluate(
  checkout: Checkout,
  judge: readonly string[],
  { fitness, access }: EvaluatorOptions,
): Promise<Run> {
  const { command: line, network, timeoutSeconds } = fitness;
  const cases = access.cases.at(-1);
  const env = { ...access.variables, ...(cases !== undefined && { FITNESS_GATE_CASES: cases }) };
  const ending = await checkout.withCopy((copy) => {
    // Mounted again, read-only, so that the measured code cannot edit them while it runs.
    const inCopy = (paths: readonly string[]): string[] =>
      paths.slice(0, MOST_MOUNTS).map((it) => join(copy.root, it));
    const readable = [...access.cases, ...inCopy(judge)];
    // Nor can it put another folder in the place of theirs, since a mount point cannot be renamed.
    const writable = inCopy(unique(judge.flatMap(foldersAbove)));
    return copy.run({ line, env, network, timeoutSeconds, readable, writable });
  });
  const problem = describeRunFailure(ending);
  const score = problem === undefined ? parseScore(ending.stdout, Object.keys(fitness.metrics)) : undefined;
  if (score) return { score };

  // Whatever a run with outside cases prints may quote them.
  const output = cases === undefined ? endOfOutput(ending, Object.values(access.variables)) : "";
  const shown = output ? { output } : {};
  if (problem === undefined) return { failure: { kind: "unreadable", ...shown } };
  await checkout.assertEnvironment(line, { ...ending, stdout: output, stderr: "" });
  return { failure: { kind: "command", problem, ...shown } };
}

function endOfOutput({ stdout, stderr }: RunResult, secrets: readonly string[]): string {
  const masked = (text: string): string => secrets.reduce((rest, it) => rest.replaceAll(it, MASK), text);
  return [stdout, stderr]
    .map((text) => lastLines(masked(text)))
    .filter(Boolean)
    .join("\n");
}
