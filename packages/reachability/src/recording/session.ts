import { environmentSecrets, escapeRegExp, GateError, type Repository } from "#core";
import type { RunResult } from "#runner";
import { startRecordingProxy, type RecordingProxy } from "../model/proxy.js";
import { passingAttempt, resolveDraft, validated, withRunContext, type RecordOptions } from "../record.js";
import { terminalSize } from "../scenario/drive.js";
import { seedFiles, seedsOf } from "../scenario/files.js";
import type { ModelTurn } from "../scenario/model-schema.js";
import { whyNotAllowed } from "../scenario/permissions.js";
import type { RunContext } from "../scenario/run.js";
import { expectsOutput, type ScenarioFile } from "../scenario/schema.js";
import { runLive, type Console } from "./live.js";
import { PipeRecorder, TerminalRecorder } from "./recorders.js";
import { scriptOf } from "./script.js";
import { Secrets } from "./secrets.js";

export interface SessionOptions extends RecordOptions {
  console: Console;
  /** Where the person's model is. Without it, the program gets no address and no key. */
  modelUrl?: string | undefined;
}

export interface Session {
  /** Without secrets. */
  scenario: ScenarioFile;
  /** Why it cannot be kept as it is. */
  failure?: unknown;
}

/**
 * Lets a person use a program once, and replays the scenario that comes of it. It throws only before the
 * program starts, so that what the person did is never lost.
 */
export async function recordSession(
  repository: Repository,
  tree: string,
  draft: ScenarioFile,
  options: SessionOptions,
): Promise<Session> {
  const { console, modelUrl } = options;
  validated({ ...draft, expect: { stdout: "to be recorded" } });
  const proxy = modelUrl === undefined ? undefined : await startRecordingProxy(modelUrl);
  try {
    const start = {
      ...(modelUrl === undefined ? draft : { ...withPlaceholder(draft, modelUrl), model: [] }),
      ...(console.size && { terminal: console.size }),
    };
    return await withRunContext(repository, tree, options, async (context) => {
      options.onProgress?.("");
      const session = await capture(start, context, console, proxy);
      if (session.failure !== undefined) return session;
      options.onProgress?.("replaying the recording");
      return replay(session.scenario, context, proxy !== undefined).then(
        () => session,
        (failure: unknown) => ({ ...session, failure }),
      );
    });
  } finally {
    await proxy?.close();
  }
}

/** A program that is given the model's own address must be sent to the proxy, and later to the stub. */
function withPlaceholder(draft: ScenarioFile, modelUrl: string): ScenarioFile {
  const address = new RegExp(`${escapeRegExp(modelUrl.replace(/\/+$/, ""))}(?![\\w.:-])`, "g");
  return JSON.parse(JSON.stringify(draft).replace(address, "{modelUrl}")) as ScenarioFile;
}

async function capture(
  draft: ScenarioFile,
  context: RunContext,
  console: Console,
  proxy: RecordingProxy | undefined,
): Promise<Session> {
  const { checkout, settings } = context;
  const scenario = await resolveDraft(draft, context);
  if (scenario.terminal && !console.size) {
    throw new GateError(
      "The shared set-up asks for a terminal, but the input is a pipe.",
      "Record at a terminal.",
    );
  }
  assertAllowed(await whyNotAllowed(scenario, context));
  if (checkout.confinement.kind === "bubblewrap") {
    const exception = proxy ? " but for its model" : "";
    console.write("stderr", `The program runs in a copy of the tree, with no network${exception}.\n`);
  }
  const size = terminalSize(scenario);
  const recorder = size ? new TerminalRecorder(size) : new PipeRecorder();
  let failure: unknown;
  const ending = await checkout.withCopy(async (copy): Promise<RunResult | void> => {
    assertAllowed(seedFiles(copy, seedsOf(scenario)));
    return runLive(scenario, copy, { settings, console, recorder, proxyUrl: proxy?.url }).catch(
      (error: unknown) => void (failure = error),
    );
  });
  const finished = await recorder.finish(ending?.status);
  console.write("stdout", finished.farewell);

  let model: ModelTurn[] | undefined;
  try {
    model = proxy?.turns();
  } catch (error) {
    failure ??= error;
  }
  const secrets = new Secrets();
  secrets.add([...environmentSecrets(draft.env ?? {}), ...(proxy?.credentials() ?? [])]);
  secrets.findIn(draft);
  const said = model?.flat().flatMap((turn) => ("say" in turn ? (turn.say ?? []) : []));
  const script = scriptOf(finished.capture, { secrets, said, directory: checkout.directory });
  const { command, extends: setups, ...given } = { ...draft, ...(model && { model }) };
  return { scenario: { extends: setups, command, ...secrets.mask(given), ...script }, failure };
}

function assertAllowed(refusal: string | undefined): void {
  if (refusal !== undefined)
    throw new GateError(`The scenario cannot be recorded: ${refusal}.`, "Change the options or the policy.");
}

async function replay(scenario: ScenarioFile, context: RunContext, hadModel: boolean): Promise<void> {
  if (!expectsOutput(scenario)) {
    throw new GateError("The program showed nothing that a scenario could expect.", "Add an expectation.");
  }
  const resolved = await resolveDraft(validated(scenario), context);
  const hint =
    resolved.model && !hadModel ? "If the program asks a model, record again with --model-url. " : "";
  const remedy = `${hint}Correct what it expects, or the placeholders that stand for secrets.`;
  await passingAttempt(resolved, context, { remedy, anyStatus: false });
}
