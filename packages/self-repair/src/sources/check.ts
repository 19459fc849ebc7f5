import { GateError } from "#core";
import { openGoverned } from "#fitness-gate";
import {
  citesCall,
  findTags,
  Ledger,
  replaceTags,
  storedCaller,
  type CallEntry,
  type Citation,
  type Tag,
} from "#ledger";
import { findFigures, withoutCode } from "./figures.js";
import { recordCheck } from "./layers.js";
import type { Inspection, ReplyOptions, SourceCheck } from "./types.js";

/** For the system prompt of an agent whose tools are recorded. */
export const SOURCE_RULE =
  "Every tool result ends with a tag of the form [source: TOOL#ID]. When you state something that a " +
  "tool told you, keep its tag beside the statement, unchanged and untranslated. Never write a tag of your " +
  "own. Do not state what you did not look up: call a tool, or say that you do not know.";

export interface SourceOptions extends ReplyOptions {
  cwd?: string;
}

/** Compares a model's reply with the calls in the ledger, and records the check. */
export async function checkSources(reply: string, options: SourceOptions = {}): Promise<SourceCheck> {
  const { stateDir } = await openGoverned(options.cwd ?? process.cwd());
  return checkReply(new Ledger(stateDir), reply, options);
}

export function checkReply(ledger: Ledger, reply: string, options: ReplyOptions): SourceCheck {
  const inspection = inspect(ledger, reply, options);
  recordCheck(ledger, inspection, { task: options.task, isFirst: true, isLast: false });
  return inspection.check;
}

export function inspect(ledger: Ledger, reply: string, { task, user, given = [] }: ReplyOptions): Inspection {
  if (typeof reply !== "string") throw new GateError("The reply is not text.", "Pass the model's text.");
  const known = [given].flat().join("\n");
  const earlier = new Set(findTags(known).flatMap(({ citations }) => citations.map(({ id }) => id)));
  const started = Math.floor(performance.timeOrigin);
  const reader = storedCaller(user);
  const isOwn = (call: CallEntry): boolean => {
    if (reader && call.data.user && call.data.user !== reader) return false;
    return (
      task === undefined || call.task === task || earlier.has(call.id) || (!call.task && call.at >= started)
    );
  };

  const tags = tagsOf(ledger, reply).map((tag) => ({ tag, calls: citedCalls(ledger, tag) }));
  const unknown = tags.filter(({ calls }) => !calls);
  const foreign = tags.filter(({ calls }) => calls && !calls.every(isOwn));
  const sound = tags.flatMap(({ tag, calls }) => (calls?.every(isOwn) ? [{ tag, calls }] : []));

  const calls = ledger
    .list<CallEntry["data"]>({
      kind: "call",
      task,
      newestFirst: true,
      limit: task === undefined ? 1 : undefined,
    })
    .filter(({ at }) => task !== undefined || at >= started);
  const untagged = calls.length > 0 && tags.length === 0;
  const statements = replaceTags(
    reply,
    tags.map(({ tag }) => tag),
    () => " ",
  );
  const figures = calls.length === 0 && sound.length === 0 ? findFigures(statements, known) : [];
  const textsOf = (list: typeof tags): string[] => [...new Set(list.map(({ tag }) => tag.text))];
  const ok = unknown.length + foreign.length + figures.length === 0 && !untagged;
  return {
    check: { ok, unknown: textsOf(unknown), foreign: textsOf(foreign), untagged, figures, unsupported: [] },
    tags: tags.map(({ tag }) => tag),
    sound,
    calls,
  };
}

function tagsOf(ledger: Ledger, reply: string): Tag[] {
  const prose = withoutCode(reply);
  const namesTool = ({ name }: Citation): boolean =>
    ledger.latest({ kind: "call", subject: name.replace(/^[^:]*: ?/, "") }) !== undefined;
  return findTags(reply).filter(({ citations, certain, index }) => {
    // In code, `(source: string)` is a parameter.
    if (citations.length === 0) return prose[index] === reply[index];
    return certain || citations.some(namesTool);
  });
}

/** `undefined` unless the tag names calls, and each is recorded. */
function citedCalls(ledger: Ledger, { citations }: Tag): CallEntry[] | undefined {
  const calls = citations.flatMap((citation) => {
    const entry = Number.isSafeInteger(citation.id) ? ledger.get<CallEntry["data"]>(citation.id) : undefined;
    return entry?.kind === "call" && citesCall(citation, entry) ? [entry] : [];
  });
  return calls.length > 0 && calls.length === citations.length ? calls : undefined;
}
