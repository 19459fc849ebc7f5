import { z } from "zod";
import { runnerKeys, shellLine, timeoutSeconds, variableName } from "#runner/policy";

const metric = z.strictObject({
  better: z.enum(["higher", "lower"]),
  tolerance: z
    .union([
      z.number().min(0, "it must be 0 or more"),
      z.string().regex(/^\d+(\.\d+)?%$/, 'write a number, or a percentage such as "25%"'),
    ])
    .default(0)
    .describe("How much worse than base it may be: a number, or a percentage of base's score."),
  limit: z.number().optional().describe("The worst score that is allowed, whatever base scores."),
});

const fitness = z.strictObject({
  command: shellLine.describe("The evaluation. Its last line of output is a JSON object of metrics."),
  metrics: z
    .record(z.string().min(1, "it is empty"), metric)
    .refine((it) => Object.keys(it).length > 0, "it is empty")
    .refine(
      (it) => !Object.hasOwn(it, "cases"),
      '"cases" holds the results by case, so it cannot name a metric',
    ),
  repeats: z
    .int()
    .min(1, "it must be 1 or more")
    .max(1000)
    .default(3)
    .describe("How often each tree is scored before the first decision."),
  files: z
    .array(z.string().min(1, "it is empty"))
    .default([])
    .describe("Globs of the evaluation's further files, which become kernel."),
  cases: z
    .string()
    .regex(/^~?\/./, "it must start with / or ~/; list cases that are in the repository under `files`")
    .optional()
    .describe(
      "A file or folder outside the repository. Only the command can read it, at $FITNESS_GATE_CASES.",
    ),
  network: z.boolean().default(false).describe("Whether the command may use the network."),
  variables: z
    .array(variableName)
    .default([])
    .describe("Variables, such as API keys, that the command gets from the gate's environment."),
  timeoutSeconds: timeoutSeconds.optional().describe("The limit for one run; the runner's by default."),
});

/** The keys of the policy that the fitness check reads. */
export const fitnessKeys = {
  fitness: fitness.optional().describe("Scores base and the judged tree, and refuses a patch that is worse."),
  ...runnerKeys,
};

export type FitnessSettings = z.output<typeof fitness>;
export type Metric = z.output<typeof metric>;
