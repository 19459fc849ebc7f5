import { groupBy, unique } from "#core";
import type { CallEntry, Ledger } from "#ledger";
import { countOf } from "../collections.js";
import { ownersOf, readSetbacks, type Setback, type ToolError } from "../patterns/setbacks.js";
import { excerpt } from "../text.js";
import { isVisible, mayRead, readersOf } from "../users.js";
import { readVerdicts } from "../verdicts.js";
import type { Workspace } from "../workspace.js";
import { findEpisodes, type Episode, type FixEvidence } from "./episodes.js";
import { filesChanged, findLandedPatches, type Range } from "./landed.js";
import { LESSON, readLessons, countMatchingWords, type Lesson, type LessonData } from "./lesson.js";

/** Every refused check looks for lessons, so its cost must not grow with the ledger. */
const MAX_SETBACKS = 2000;
const MAX_FILES = 20;
const MAX_RETRIES_READ = 50;

/** Derives new lessons from the ledger and stores them. Returns all lessons, newest first. */
export async function learn(workspace: Workspace): Promise<Lesson[]> {
  const { ledger, repository, settings } = workspace;
  const known = readLessons(workspace);
  const groups = setbacksSinceLastLesson(ledger, known).filter(
    (setbacks) => setbacks.length >= settings.patternSize,
  );
  if (groups.length === 0) return known;
  const patches = await findLandedPatches(workspace, Math.min(...groups.map((setbacks) => setbacks[0]!.id)));
  if (patches.length === 0) return known;
  const evidence: FixEvidence = {
    refusedFiles: await filesChanged(repository, groups.flat().flatMap(rangeOf)),
    succeeded: (error, afterId, beforeId) => succeeded(ledger, error, afterId, beforeId),
  };
  const episodes = groups.flatMap((setbacks) =>
    findEpisodes(setbacks, patches, settings.patternSize, evidence),
  );
  for (const episode of episodes) store(workspace, episode);
  return readLessons(workspace);
}

/** The lessons that the workspace's user may read, and that contain every word. */
export async function searchLessons(workspace: Workspace, words: readonly string[]): Promise<Lesson[]> {
  return (await learn(workspace)).filter(
    (lesson) => mayRead(lesson.users, workspace.user) && countMatchingWords(lesson, words) === words.length,
  );
}

/** How often a setback could have happened between two entries: once for each verdict, or each call of the tool. */
export function chancesBetween(
  ledger: Ledger,
  tool: string | undefined,
  afterId: number,
  beforeId?: number,
): number {
  if (tool !== undefined) return ledger.count({ kind: "result", subject: tool, afterId, beforeId });
  return countOf(readVerdicts(ledger, { afterId, beforeId }), ({ status }) => status !== "error");
}

/** For each cause, the setbacks since its last lesson. */
function setbacksSinceLastLesson(ledger: Ledger, known: readonly Lesson[]): Setback[][] {
  const ended = new Map(known.toReversed().map(({ cause, fix }) => [cause, fix.entry]));
  const setbacks = readSetbacks(ledger, { newestFirst: true, limit: MAX_SETBACKS });
  const open = setbacks.filter(({ id, cause }) => id > (ended.get(cause) ?? 0));
  return [...groupBy(open, ({ cause }) => cause).values()];
}

function rangeOf(setback: Setback): Range[] {
  return setback.kind === "refusal" && setback.head && setback.base ? [[setback.head, setback.base]] : [];
}

function succeeded(ledger: Ledger, { tool, call }: ToolError, afterId: number, beforeId: number): boolean {
  const inputOf = (id: number | undefined): string | undefined =>
    id === undefined ? undefined : describeInput(ledger.get<CallEntry["data"]>(id));
  const range = { afterId, beforeId: Math.min(beforeId, Number.MAX_SAFE_INTEGER), limit: MAX_RETRIES_READ };
  const successes = ledger.list({ kind: "result", subject: tool, status: "ok", ...range });
  const input = successes.length > 0 ? inputOf(call) : undefined;
  return input !== undefined && successes.some(({ ref }) => inputOf(ref) === input);
}

/** `undefined` for a call that was pruned. A call without an input has a text too. */
function describeInput(call: CallEntry | undefined): string | undefined {
  return call && JSON.stringify([call.data.input]);
}

function store({ ledger, settings }: Workspace, { setbacks, fix }: Episode): void {
  const last = setbacks.at(-1)!;
  const tool = last.kind === "error" ? last.tool : undefined;
  const reason = excerpt(fix.reason, 200);
  const owners = ownersOf(ledger, setbacks);
  const users = readersOf(owners, settings.patternSize);
  // A whole message says more than its cause, so every reader must be allowed to see it.
  const quotable = setbacks.findLast((_, at) =>
    isVisible(owners[at], users?.length === 1 ? users[0] : undefined),
  );
  const data: LessonData = {
    version: 1,
    kind: last.kind,
    cause: last.cause,
    tool,
    count: setbacks.length,
    chances: chancesBetween(ledger, tool, setbacks[0]!.id - 1, fix.id),
    message: excerpt(quotable?.message ?? last.cause, 300),
    users,
    files: unique(setbacks.flatMap((it) => (it.kind === "refusal" ? it.files : []))).slice(-MAX_FILES),
    fix: { entry: fix.id, commit: fix.commit, reason, files: fix.files.slice(0, MAX_FILES) },
  };
  const identity = { kind: LESSON, subject: last.cause, ref: fix.id };
  // Another process may have learned the same in the meantime.
  ledger.transaction(
    () => ledger.latest(identity) ?? ledger.append({ ...identity, reason, data, durable: true }),
  );
}
