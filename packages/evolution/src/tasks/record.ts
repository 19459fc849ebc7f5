import { z } from "zod";
import { GateError, type Repository } from "#core";
import { Ledger, storedUser } from "#ledger";
import { recordFailure } from "../failures.js";
import { findTaskPatterns } from "../patterns/tasks.js";
import { detectPreferences } from "../preferences/detect.js";
import { proposeSkills } from "../skills/propose.js";
import { rewriteDrafts } from "../skills/rewrite.js";
import { latestEntry } from "../skills/store.js";
import { hasUsers, markFirstUser } from "../users.js";
import { findRepository, openWorkspace, type UserOptions, type Workspace } from "../workspace.js";
import { callsOf } from "./calls.js";
import { classify, readByModel } from "./classify.js";
import type { Fingerprint } from "./fingerprint.js";
import { recentTasks, TASK, type TaskData } from "./history.js";

export interface TaskRecord extends UserOptions {
  /** What the person asked for. */
  input: string;
  success: boolean;
  /** How many times the model was called. */
  rounds: number;
  /** The id that the task's tool calls carry. A task is recorded once under one id. */
  task?: string;
  /** The tools that it called, in order, from a harness that does not record its calls. */
  tools?: readonly string[];
}

export type Recorded = { recorded: true; fingerprint: Fingerprint } | { recorded: false; reason: string };

const recordSchema = z.object({
  input: z.string(),
  success: z.boolean(),
  rounds: z.int().min(0),
  task: z.string().min(1).optional(),
  tools: z.array(z.string()).optional(),
});

/** Records a finished task's fingerprint. It never throws: a failure is in the answer, and `health` shows it. */
export async function recordTask(record: TaskRecord): Promise<Recorded> {
  const options: UserOptions = record ?? {};
  let repository: Repository | undefined;
  try {
    repository = await findRepository(options);
    return await store(repository, checked(record), options);
  } catch (error) {
    return { recorded: false, reason: await recordFailure(repository, "a task", error, options) };
  }
}

function checked(record: unknown): z.output<typeof recordSchema> {
  const { data, error } = recordSchema.safeParse(record);
  if (data) return data;
  const { path, message } = error.issues[0]!;
  const remedy = "Call recordTask({ input, success, rounds }).";
  throw new GateError(`recordTask was given a bad ${path.join(".") || "argument"}. ${message}.`, remedy);
}

async function store(
  repository: Repository,
  { input, success, rounds, task, tools }: z.output<typeof recordSchema>,
  options: UserOptions,
): Promise<Recorded> {
  const user = storedUser(options.user);
  const ledger = new Ledger(repository.stateDir, { clock: options.clock });
  if (user !== undefined) markFirstUser(ledger);
  const { chain, ...evidence } = tools ? { chain: tools } : callsOf(ledger, task, user, hasUsers(ledger));
  if (!/[\p{L}\p{N}]/u.test(input) && chain.length === 0)
    return { recorded: false, reason: "The task is empty." };
  // With a broken policy the fingerprint is still recorded. Only what is learned from it needs the policy.
  const workspace = await openWorkspace(options, repository).catch((error: unknown) =>
    recordFailure(repository, "preferences", error, options).then(() => undefined),
  );
  const reading = workspace && (await readByModel(workspace, input, chain));
  const { guessed, ...topic } = classify(input, chain, reading);
  const fingerprint = { ...topic, chain, success, rounds };
  const entry = ledger.transaction(() => {
    if (task !== undefined && ledger.latest({ kind: TASK, task })) return undefined;
    return ledger.append<TaskData>({
      kind: TASK,
      task,
      subject: `${fingerprint.intent}/${fingerprint.domain}`,
      status: success ? "ok" : "failed",
      data: { version: 1, ...fingerprint, ...evidence, user, guessed, like: reading?.like },
    });
  });
  if (!entry) return { recorded: false, reason: "A task with this id is already recorded." };
  if (!workspace) return { recorded: true, fingerprint };

  const followUps = {
    preferences: () => detectPreferences(workspace, input, reading?.preferences),
    "a skill's draft": () => draftIfNew(workspace, entry.id, reading !== undefined),
    pruning: () => ledger.prune(workspace.policy.ledger),
  };
  for (const [what, work] of Object.entries(followUps)) {
    try {
      await work();
    } catch (error) {
      await recordFailure(repository, what, error, options);
    }
  }
  return { recorded: true, fingerprint };
}

/** Drafts the skill of the pattern that this task completes. A model that has just failed is not asked again. */
async function draftIfNew(workspace: Workspace, id: number, askModel: boolean): Promise<void> {
  const patterns = findTaskPatterns(recentTasks(workspace.ledger), workspace.settings.patternSize);
  const drafts = proposeSkills(
    workspace,
    patterns.filter(({ latest }) => latest.includes(id)),
  );
  const added = [...drafts].filter(([, name]) => latestEntry(workspace, name)!.id > id);
  if (askModel) await rewriteDrafts(workspace, added);
}
