import { GateError, isRegularFile, parseJsonFile, SCENARIOS_DIRECTORY, type Snapshot } from "#core";
import { listOf } from "../settings.js";
import { scenarioSchema, type Scenario, type ScenarioFile } from "./schema.js";
import { withSharedSetups } from "./shared-setups.js";

export function isScenarioPath(path: string): boolean {
  return path.startsWith(`${SCENARIOS_DIRECTORY}/`) && path.endsWith(".json");
}

export function scenarioPath(name: string): string {
  return `${SCENARIOS_DIRECTORY}/${name}.json`;
}

export function scenarioName(path: string): string {
  return path.slice(SCENARIOS_DIRECTORY.length + 1, -".json".length);
}

/** The committed files that make up a scenario: its own, and its shared set-ups. */
export function definingFiles(name: string, scenario: Scenario): string[] {
  return [name, ...listOf(scenario.extends)].map(scenarioPath);
}

/** A tree's scenarios by name. A tree without any cannot be judged. */
export async function loadScenarios(snapshot: Snapshot): Promise<Map<string, Scenario>> {
  const files = await readFiles(snapshot, [...snapshot.files.keys()].filter(isScenarioPath));
  const scenarios = [...files].filter(([, file]) => !file.shared);
  if (scenarios.length === 0) {
    throw new GateError(
      `There are commands, but ${SCENARIOS_DIRECTORY}/ holds no scenario.`,
      "Record one with `fitness-gate scenario record NAME -- ARGS`, and commit it.",
    );
  }
  return new Map(scenarios.map(([name, file]) => [name, withSharedSetups(file, files, scenarioPath(name))]));
}

/** The set-ups of a tree that a draft extends. Its other scenarios are not read, so a broken one is no obstacle. */
export function loadSharedSetups(
  snapshot: Snapshot,
  draft: ScenarioFile,
): Promise<Map<string, ScenarioFile>> {
  const paths = listOf(draft.extends).map(scenarioPath);
  return readFiles(
    snapshot,
    paths.filter((path) => snapshot.files.has(path)),
  );
}

async function readFiles(snapshot: Snapshot, paths: string[]): Promise<Map<string, ScenarioFile>> {
  const link = paths.find((path) => !isRegularFile(snapshot.files.get(path)));
  if (link !== undefined)
    throw new GateError(`${link} is not a regular file.`, "Commit the scenario itself there.");
  const files = await snapshot.read(paths);
  return new Map(
    [...files].map(([path, bytes]) => [scenarioName(path), parseJsonFile(path, bytes, scenarioSchema)]),
  );
}
