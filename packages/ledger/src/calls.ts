import type { Entry } from "./entry.js";
import type { Ledger } from "./ledger.js";
import { mask } from "#core";

/** A `call` entry: its `subject` is the tool. It is written before the tool runs. */
export type CallEntry = Entry<{
  input?: unknown;
  /** Where the data comes from, as the harness declared it. */
  source?: string;
  /** The result reached the model without a source tag. */
  untagged?: true;
  /** Whose request the call serves, as `storedCaller` gives it. */
  user?: string;
}>;

/** A `result` entry: `ref` is its call, whose `subject` and `task` it repeats. */
export type ResultEntry = Entry<{ output?: unknown; error?: string }>;

export interface CallOutcome {
  status: "ok" | "error" | "refused";
  durationMs: number;
  output?: unknown;
  error?: string;
}

const MAX_CHARACTERS = 32_000;
const MAX_SOURCE_CHARACTERS = 80;

export function recordCall(
  ledger: Ledger,
  {
    tool,
    input,
    task,
    actor,
    source,
    untagged,
    user,
  }: CallEntry["data"] & { tool: string; task?: string; actor?: string },
): CallEntry {
  const data = { input: maskAndTruncate(input), source: source && cleanSource(mask(source)), untagged, user };
  return ledger.append({ kind: "call", subject: tool, task, actor, data });
}

export function recordResult(ledger: Ledger, call: CallEntry, outcome: CallOutcome): ResultEntry {
  const { status, durationMs, output, error } = outcome;
  const { id: ref, subject, task } = call;
  const data = { output: maskAndTruncate(output), error: maskAndTruncate(error) };
  return ledger.append({ kind: "result", ref, subject, task, status, durationMs, data });
}

/** The source stands inside a tag, so it may hold no bracket, no line break and nothing like an id. */
function cleanSource(source: string): string {
  const words = source.replace(/[\p{Ps}\p{Pe}<>«»#＃\p{Cc}\s]+/gu, " ");
  return words.trim().slice(0, MAX_SOURCE_CHARACTERS).trim();
}

/** Masked before it is cut, since half a secret is no longer recognised. */
function maskAndTruncate<T>(value: T): T | string {
  const textOf = (item: T): string => (typeof item === "string" ? item : (JSON.stringify(item) ?? ""));
  if (value === undefined) return value;
  const masked = mask(value);
  const text = textOf(masked);
  if (text.length <= MAX_CHARACTERS) return masked;
  return `${text.slice(0, MAX_CHARACTERS)}… (${text.length - MAX_CHARACTERS} more characters)`;
}
