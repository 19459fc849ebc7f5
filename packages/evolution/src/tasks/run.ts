import { randomUUID } from "node:crypto";
import { GateError } from "#core";
import { Ledger, storedUser } from "#ledger";
import { contextFor, type Context } from "../context.js";
import { findRepository, type UserOptions } from "../workspace.js";
import { recordTask } from "./record.js";

export interface RunOptions extends UserOptions {
  /** What the person asked for. */
  input: string;
  /** Pass `filterReply` of the self-repair toolkit, and a reply with bad sources is sent back or marked. */
  filterReply?: (
    reply: string,
    options: Pick<UserOptions, "user" | "signal"> & {
      task: string;
      given: string[];
      retry: (feedback: string) => Promise<string>;
    },
  ) => Promise<Filtered>;
  /** What else the reply may repeat with no call, such as the conversation so far. */
  given?: string | readonly string[];
}

interface Filtered {
  text: string;
  /** Absent without a filter. */
  outcome?: "passed" | "corrected" | "marked";
  /** Such as a model that did not answer the filter. */
  notices?: string[];
}

/** It serves as the options of a tool call too. */
export interface Turn extends Pick<UserOptions, "user" | "signal"> {
  task: string;
  context: Context;
}

export interface Reply {
  text: string;
  /** How many times the model was called. Default: 1. */
  rounds?: number;
  /** Default: there is a reply, it is not marked, and the last tool call did not fail. */
  success?: boolean;
}

/** Sends a message to the agent's model, and runs its tools. The first is the request; a later one, the filter's feedback. */
export type Ask = (message: string, turn: Turn) => string | Reply | Promise<string | Reply>;

export interface TaskResult extends Required<Reply>, Filtered {
  task: string;
  context: Context;
}

/** One request from start to end: its context, the model's reply, the filter, and its record. It throws what `ask` throws. */
export async function runTask(options: RunOptions, ask: Ask): Promise<TaskResult> {
  const { filterReply, given = [], ...shared } = options;
  const { input, user, signal } = shared;
  if (typeof input !== "string" || typeof ask !== "function") {
    throw new GateError("runTask needs a request and a function.", "Call runTask({ input }, ask).");
  }
  // The parts below only record a bad user, and the agent would silently learn nothing.
  storedUser(user);
  const [task, context] = [randomUUID(), await contextFor(input, shared)];
  const replies: Reply[] = [];
  const send = async (message: string): Promise<string> => {
    const reply = toReply(await ask(message, { task, user, signal, context }));
    replies.push(reply);
    return reply.text;
  };
  const countRounds = (): number => replies.reduce((sum, { rounds = 1 }) => sum + rounds, 0);

  let filtered: Filtered;
  try {
    const text = await send(input);
    const facts = [input, ...factsIn(context), given].flat();
    filtered = (await filterReply?.(text, { task, user, signal, given: facts, retry: send })) ?? { text };
  } catch (error) {
    // The model has just failed, so it is not asked to classify. A cancelled task is no failure.
    if (!signal?.aborted)
      await recordTask({ ...shared, model: undefined, task, success: false, rounds: countRounds() });
    throw error;
  }
  const { text, outcome, notices } = filtered;
  const success =
    replies.at(-1)!.success ??
    (text.trim() !== "" && outcome !== "marked" && !(await lastCallFailed(task, shared)));
  const rounds = countRounds();
  await recordTask({ ...shared, task, success, rounds });
  return { text, outcome, notices, success, rounds, task, context };
}

function toReply(reply: string | Reply): Reply {
  if (typeof reply === "string") return { text: reply };
  if (typeof reply?.text === "string") return reply;
  throw new GateError("The function of runTask gave no text.", "Return the reply, or { text, rounds }.");
}

/** What a person signed or said, and the gate's own counts. A figure in a model's summary was never looked up. */
function factsIn({ skills, preferences, offers }: Context): string[] {
  return [
    ...skills.map(({ instructions }) => instructions),
    ...preferences.flatMap(({ name, value, source }) => (source === "stated" ? [name, value] : [])),
    ...offers.map(({ count }) => String(count)),
  ];
}

async function lastCallFailed(task: string, options: UserOptions): Promise<boolean> {
  try {
    const { stateDir } = await findRepository(options);
    return (new Ledger(stateDir).latest({ kind: "result", task })?.status ?? "ok") !== "ok";
  } catch {
    // `recordTask` meets the same failure next, and records it for `health`.
    return false;
  }
}
