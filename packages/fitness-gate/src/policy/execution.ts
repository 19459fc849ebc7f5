import { z } from "zod";
import type { Setup } from "#reachability";

const line = z
  .string()
  .regex(/\S/, "it is empty")
  .regex(/^[^\0]*$/, "it holds a NUL character");
const variable = z.string().regex(/^[A-Za-z_]\w*$/, "it is no name for a variable");
const seconds = z.number().positive().max(86_400);

const library = z.strictObject({
  library: z
    .union([line, z.array(line).min(1, "it is empty")])
    .describe("What a scenario's script may import."),
  run: line.optional().describe("The command that runs the script; `node` by default."),
});

const scenarios = z.strictObject({
  variables: z.array(variable).optional().describe("The variables that a scenario may set."),
  modelUrl: z
    .union([variable, z.array(variable)])
    .optional()
    .describe("The variables that get the model stub's address, such as OPENAI_BASE_URL."),
  port: variable.optional().describe("The variable that gets a server's port; PORT by default."),
  timeoutSeconds: seconds.optional().describe("The limit for one scenario; 30 by default."),
  parallel: z.int().min(1).max(64).optional().describe("How many scenarios run at once."),
});

const runner = z.strictObject({
  confinement: z
    .enum(["auto", "required", "off"])
    .optional()
    .describe("`auto`, the default, uses bubblewrap where it works."),
  mounts: z
    .array(z.string().regex(/^~?\/./, "it must start with / or ~/"))
    .optional()
    .describe("Further paths that confined code may read."),
  env: z
    .record(variable, z.string())
    .optional()
    .describe("Variables for install, build, scenarios and tests."),
  reuseModules: z.boolean().optional().describe("False runs `install` even when the lockfile is unchanged."),
  timeoutSeconds: seconds
    .optional()
    .describe("The limit for each of install, build and test; 900 by default."),
});

/** The keys that say how the judged tree is installed, built and run. */
export const executionKeys = {
  install: line.optional().describe("Installs dependencies, when the repository's node_modules will not do."),
  build: line.optional().describe("Builds the judged tree, with source maps."),
  commands: z
    .record(z.string(), z.union([line, library]))
    .optional()
    .describe("The production commands, and libraries, that scenarios may start."),
  test: line.optional().describe("Runs the project's own tests."),
  mustRun: z
    .array(z.string().regex(/^.*\.\w+#./, "write it as FILE#SYMBOL"))
    .default([])
    .describe("Functions that some scenario must always run."),
  scenarios: scenarios.optional().describe("What scenarios may set, and their limits."),
  runner: runner.optional().describe("Confinement and limits for all that executes the patch."),
};

type Execution = z.output<z.ZodObject<typeof executionKeys>>;

export function runnerSettingsOf({ install, build, runner }: Execution): Setup["runner"] {
  return { install, build, ...runner };
}

/** What the reachability library needs of a policy; `undefined` when the policy has no commands. */
export function setupOf(policy: Execution): Setup | undefined {
  const { commands = {} } = policy;
  if (Object.keys(commands).length === 0) return undefined;
  return { runner: runnerSettingsOf(policy), scenarios: { commands, ...policy.scenarios } };
}
