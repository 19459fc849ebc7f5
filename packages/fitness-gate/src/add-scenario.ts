import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { describeFailure, formatJson, GateError, writeAtomically } from "#core";
import {
  recordScenario,
  recordSession,
  scenarioPath,
  type Console,
  type ScenarioFile,
  type Setup,
} from "#reachability";
import { openScenarioTarget, type ScenarioTarget } from "./reach.js";

/** `command` may be left out where the policy has only one, or a shared set-up names it. */
export type ScenarioDraft = ScenarioFile;

interface AddOptions {
  cwd: string;
  /** Replace a scenario of that name. */
  force?: boolean;
  signal: AbortSignal;
  onProgress?: (message: string) => void;
}

interface RecordOptions extends AddOptions {
  console: Console;
  modelUrl?: string | undefined;
}

interface Saved {
  file: string;
  scenario: ScenarioFile;
}

const SCENARIO_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u;

/** Runs a draft once on the working tree, and saves it with what happened as its expectation. */
export async function addScenario(name: string, draft: ScenarioDraft, options: AddOptions): Promise<Saved> {
  const { repository, commit, file, ...target } = await openDestination(name, options);
  const scenario = await recordScenario(repository, commit, withCommand(draft, target.setup), target);
  await save(join(repository.root, file), scenario);
  return { file, scenario };
}

/** Lets a person use the working tree's program once, and saves that as a scenario if it replays. */
export async function recordUse(name: string, draft: ScenarioDraft, options: RecordOptions): Promise<Saved> {
  const { repository, commit, file, ...target } = await openDestination(name, options);
  const { scenario, failure } = await recordSession(repository, commit, withCommand(draft, target.setup), {
    ...target,
    console: options.console,
    modelUrl: options.modelUrl,
  });
  if (failure === undefined) {
    await save(join(repository.root, file), scenario);
    return { file, scenario };
  }
  // Among the scenarios it would block every patch, and could replace one that works.
  const kept = join(repository.stateDir, "recordings", `${basename(file, ".json")}-${Date.now()}.json`);
  await save(kept, scenario);
  const { message, remedy } = describeFailure(failure);
  throw new GateError(
    `The recording could not be replayed. ${message}`,
    `${remedy} The recording is kept in ${kept}. Move it to ${file}, and try it with \`fitness-gate reach\`.`,
    { cause: failure },
  );
}

async function openDestination(
  name: string,
  { cwd, force, signal, onProgress }: AddOptions,
): Promise<ScenarioTarget & { file: string }> {
  const stem = name.replace(/\.json$/, "");
  if (!SCENARIO_NAME.test(stem)) {
    throw new GateError(
      `"${name}" cannot name a scenario.`,
      "Use letters, digits, dots, hyphens and underscores.",
    );
  }
  const target = await openScenarioTarget({ cwd, signal });
  const file = scenarioPath(stem);
  if (existsSync(join(target.repository.root, file)) && !force) {
    throw new GateError(
      `${file} exists already.`,
      "Choose another name. --force replaces it, which a person must approve.",
    );
  }
  return { ...target, file, onProgress };
}

function withCommand({ command, ...draft }: ScenarioDraft, { scenarios }: Setup): ScenarioFile {
  const names = Object.keys(scenarios.commands);
  if (command !== undefined || names.length === 1) return { command: command ?? names[0]!, ...draft };
  if (draft.extends !== undefined) return draft;
  throw new GateError("The policy has several commands.", `Choose with --command: ${names.join(", ")}.`);
}

function save(path: string, scenario: ScenarioFile): Promise<void> {
  return writeAtomically(path, `${formatJson(scenario)}\n`);
}
