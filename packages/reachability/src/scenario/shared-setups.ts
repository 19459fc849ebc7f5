import { GateError, SCENARIOS_DIRECTORY } from "#core";
import { listOf } from "../settings.js";
import { hasModelUrl } from "./drive.js";
import type { Scenario, ScenarioFile } from "./schema.js";

/**
 * A scenario with all that it takes from the set-ups that it extends. Arguments are appended, `env`, `files`
 * and `programs` are merged by name, and in the rest the last value wins.
 *
 * @param subject What an error calls the scenario.
 */
export function withSharedSetups(
  file: ScenarioFile,
  setups: ReadonlyMap<string, ScenarioFile>,
  subject: string,
): Scenario {
  const layers = listOf(file.extends).map((name) => {
    const { shared, description: _, ...setup } = setups.get(name) ?? {};
    if (shared) return setup;
    throw new GateError(
      `${subject} extends "${name}", which ${setups.has(name) ? "is a scenario, not a shared set-up" : "does not exist"}.`,
      `Name a file of ${SCENARIOS_DIRECTORY}/ that has "shared": true, without its ".json".`,
    );
  });
  const { command, ...rest } = [...layers, file].reduce(merge);
  // A program may need the model's address in a scenario that asks the model nothing.
  if (hasModelUrl([rest.args, rest.env, rest.files, rest.script])) rest.model ??= [];
  if (command !== undefined) return { command, ...rest };
  throw new GateError(
    `${subject} has no "command", and takes none from a shared set-up.`,
    "Set it to one of the policy's `commands`.",
  );
}

function merge(under: ScenarioFile, over: ScenarioFile): ScenarioFile {
  return {
    ...under,
    ...over,
    ...(under.args && { args: [...under.args, ...(over.args ?? [])] }),
    ...(under.env && { env: { ...under.env, ...over.env } }),
    ...(under.files && { files: { ...under.files, ...over.files } }),
    ...(under.programs && { programs: { ...under.programs, ...over.programs } }),
  };
}
