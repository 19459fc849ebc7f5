import { GateError, isRegularFile, parseJsonFile, SCENARIOS_DIRECTORY, type Snapshot } from "#core";
import { scenarioSchema, type Scenario } from "./schema.js";

export function isScenarioPath(path: string): boolean {
  return path.startsWith(`${SCENARIOS_DIRECTORY}/`) && path.endsWith(".json");
}

export function scenarioPath(name: string): string {
  return `${SCENARIOS_DIRECTORY}/${name}.json`;
}

export function scenarioName(path: string): string {
  return path.slice(SCENARIOS_DIRECTORY.length + 1, -".json".length);
}

/** A tree's scenarios by name. A tree without any cannot be judged. */
export async function loadScenarios(snapshot: Snapshot): Promise<Map<string, Scenario>> {
  const paths = [...snapshot.files.keys()].filter(isScenarioPath);
  if (paths.length === 0) {
    throw new GateError(
      `There are commands, but ${SCENARIOS_DIRECTORY}/ holds no scenario.`,
      "Record one with `fitness-gate scenario add NAME -- ARGS`, and commit it.",
    );
  }
  const link = paths.find((path) => !isRegularFile(snapshot.files.get(path)));
  if (link !== undefined)
    throw new GateError(`${link} is not a regular file.`, "Commit the scenario itself there.");
  const files = await snapshot.read(paths);
  return new Map(
    [...files].map(([path, bytes]) => [scenarioName(path), parseJsonFile(path, bytes, scenarioSchema)]),
  );
}
