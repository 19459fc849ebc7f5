// Builds one tree, and runs the evaluation on it.
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GateError, isRegularFile, MASK, objectId, type Repository } from "#core";
import { describeRunFailure, lastLines, openCheckout } from "#runner";
import type { Checkout, CheckoutOptions, RunResult } from "#runner";
import type { Access } from "./access.js";
import type { FitnessSettings } from "./policy.js";
import type { Failure, Run } from "./rounds.js";
import { parseScore } from "./score.js";

/** bubblewrap takes 9,000 arguments, and each mount needs three. */
const MOST_MOUNTS = 2000;

export interface EvaluatorOptions {
  fitness: FitnessSettings;
  access: Access;
  checkout: CheckoutOptions;
  /** The evaluation's own files in this tree. */
  judge: readonly string[];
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
  const judge = options.judge.filter((path) => isRegularFile(checkout.snapshot.files.get(path)));
  let checking: Promise<Failure | undefined> | undefined;
  return {
    checkout,
    async run() {
      const failure = await (checking ??= checkBuild(repository, checkout, judge, access));
      return failure ? { failure } : evaluate(checkout, { ...options, judge });
    },
  };
}

async function checkBuild(
  { objectFormat }: Repository,
  checkout: Checkout,
  judge: readonly string[],
  { cases }: Access,
): Promise<Failure | undefined> {
  if (cases.some((path) => checkout.isInstalled(path))) {
    throw new GateError(
      "`fitness.cases` lies in a folder that the build, the scenarios and the tests can read too.",
      "Move the cases out of the system's folders and of `runner.mounts`, and pass them by $FITNESS_GATE_CASES.",
    );
  }
  if (checkout.failure) {
    const { stage, ending } = checkout.failure;
    return { kind: "build", stage, problem: describeRunFailure(ending)!, output: endOfOutput(ending, []) };
  }
  const { root, snapshot } = checkout;
  const differing = judge.filter((path) => {
    const isFile = lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile();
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
async function evaluate(checkout: Checkout, { fitness, access, judge }: EvaluatorOptions): Promise<Run> {
  const { command: line, network, timeoutSeconds } = fitness;
  const cases = access.cases.at(-1);
  const env = { ...access.variables, ...(cases !== undefined && { FITNESS_GATE_CASES: cases }) };
  const ending = await checkout.withCopy((copy) => {
    // Mounted again, read-only, so that the measured code cannot edit them while it runs.
    const own = judge.slice(0, MOST_MOUNTS).map((path) => join(copy.root, path));
    return copy.run({ line, env, network, timeoutSeconds, readable: [...access.cases, ...own] });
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
