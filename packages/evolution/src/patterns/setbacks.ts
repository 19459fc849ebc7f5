import { groupBy, unique } from "#core";
import { WITHHELD, type Ledger, type Query, type ResultEntry } from "#ledger";
import { excerpt } from "../text.js";
import { isoTime } from "../time.js";
import { isVisible, mayRead, readersOf, resultOwners } from "../users.js";
import { blockingFindings, readVerdicts, REFUSED, type VerdictEntry } from "../verdicts.js";
import type { Workspace } from "../workspace.js";

const FAILED = ["error", "refused"];
/** A tool that passes the gate's refusal on has not failed, and the verdict is already counted. */
const GATE_REFUSAL = /^fitness-gate: (?:REJECT|REVIEW)\./;

interface Occurrence {
  /** Its entry in the ledger. */
  id: number;
  at: number;
  /** Equal for similar setbacks: a rule, or a tool with the shape of its error. */
  cause: string;
  message: string;
}

export interface Refusal extends Occurrence {
  kind: "refusal";
  check: string;
  files: string[];
  base: string | undefined;
  head: string | undefined;
}

export interface ToolError extends Occurrence {
  kind: "error";
  tool: string;
  /** The entry of the call that failed. */
  call: number | undefined;
  task: string | undefined;
}

/** Something that went wrong for the agent: the gate refused a patch, or a tool failed. */
export type Setback = Refusal | ToolError;

export interface SetbackPattern {
  kind: Setback["kind"];
  cause: string;
  count: number;
  first: string;
  last: string;
  /** The message of the latest occurrence. */
  message: string;
}

/** Refusals and tool errors, oldest first. A limit applies to each of the two. */
export function readSetbacks(ledger: Ledger, query: Query = {}): Setback[] {
  const setbacks: Setback[] = [];
  for (const verdict of readVerdicts(ledger, { ...query, status: REFUSED }))
    setbacks.push(...refusalsIn(verdict));
  for (const result of ledger.entries<ResultEntry["data"]>({ ...query, kind: "result", status: FAILED })) {
    const { id, at, subject: tool = "", status, ref: call, task, data } = result;
    const message = String(data.error ?? status)
      .trim()
      .slice(0, 1000);
    if (GATE_REFUSAL.test(message)) continue;
    setbacks.push({
      kind: "error",
      id,
      at,
      cause: `${tool}: ${shapeOf(message)}`,
      message,
      tool,
      call,
      task,
    });
  }
  return setbacks.sort((a, b) => a.id - b.id);
}

/** One for each rule: ten orphans in one patch are one refusal. */
function refusalsIn(verdict: VerdictEntry): Refusal[] {
  const { id, at, data } = verdict;
  return Array.from(
    groupBy(blockingFindings(verdict), ({ rule }) => rule),
    ([cause, findings]) => {
      const { check, message } = findings[0]!;
      const files = unique(findings.flatMap(({ file }) => file ?? []));
      return { kind: "refusal", id, at, cause, message, check, files, base: data.base, head: data.head };
    },
  );
}

/** An error's first line, without what changes from one call to the next. */
function shapeOf(message: string): string {
  return message
    .split("\n", 1)[0]!
    .slice(0, 300)
    .replace(/(?<!\w)(["'`]).*?\1|“.*?”|「.*?」/g, "…")
    .replace(/[\w.:~@-]*[/\\][\w./\\:~@%?=&-]+|\b[\w-]+\.[a-z]{1,4}\b/g, "…")
    .replace(/\b(?=[a-f-]*\d)[\da-f-]{7,}\b|\d+(?:\.\d+)*/gi, "#")
    .trim();
}

/** The user of each setback. A tool's error may repeat a request. A refusal is about the shared repository. */
export function ownersOf(ledger: Ledger, setbacks: readonly Setback[]): (string | undefined)[] {
  const ownerOf = resultOwners(ledger);
  return setbacks.map((setback) => (setback.kind === "error" ? ownerOf(setback) : undefined));
}

/** By cause, the most frequent first. Each is worded as the workspace's user may read it. */
export function findSetbackPatterns(
  { ledger, settings, user }: Workspace,
  setbacks: readonly Setback[],
): Map<string, SetbackPattern> {
  const recurring = [...groupBy(setbacks, ({ cause }) => cause)]
    .filter(([, similar]) => similar.length >= settings.patternSize)
    .sort(([, a], [, b]) => b.length - a.length);
  return new Map(
    recurring.map(([key, similar]) => {
      const [owners, latest] = [ownersOf(ledger, similar), similar.at(-1)!];
      const isWithheld = latest.kind === "error" && !mayRead(readersOf(owners, settings.patternSize), user);
      const cause = isWithheld ? `${latest.tool}: ${WITHHELD}` : key;
      const message = similar.findLast((_, at) => isVisible(owners[at], user))?.message ?? WITHHELD;
      const [first, last] = [isoTime(similar[0]!.at), isoTime(latest.at)];
      return [
        key,
        { kind: latest.kind, cause, count: similar.length, first, last, message: excerpt(message, 200) },
      ];
    }),
  );
}
