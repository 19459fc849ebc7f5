import { GateError, listSome, mask, unlessAborted, type Model } from "#core";
import { replaceTags, type Ledger } from "#ledger";
import { inspect } from "./check.js";
import { recordCheck } from "./layers.js";
import { findUnsupported } from "./support.js";
import type { Inspection, ReplyOptions, SourceCheck } from "./types.js";

export interface FilterOptions extends ReplyOptions {
  /** Sends the feedback to the agent's model, and gives its new reply. Without it, a bad reply is marked. */
  retry?: (feedback: string) => string | Promise<string>;
  /** How often a reply is sent back. Default: 1. */
  maxRetries?: number;
  /** Says whether each tagged call supports its statement. Default: the toolkit's. */
  model?: Model;
  signal?: AbortSignal;
}

export interface FilteredReply {
  /** What to show the person. */
  text: string;
  outcome: "passed" | "corrected" | "marked";
  /** The check of the last reply. */
  check: SourceCheck;
  /** Such as a model that did not answer. */
  notices: string[];
}

const MAX_LISTED = 10;

/** Sends a reply with bad sources back to the model, and marks one that stays bad. */
export async function filterReply(
  ledger: Ledger,
  draft: string,
  options: FilterOptions,
): Promise<FilteredReply> {
  const { task, retry, maxRetries = 1, signal } = options;
  if (!Number.isInteger(maxRetries) || maxRetries < 0)
    throw new GateError(`maxRetries is ${maxRetries}.`, "Give a whole number, 0 or more.");
  const notices = new Set<string>();
  const askAgain = async (check: SourceCheck): Promise<string | undefined> => {
    try {
      const reply = await unlessAborted(() => retry?.(feedbackOn(check)), signal);
      if (typeof reply === "string" && reply.trim() !== "") return reply;
      if (retry) notices.add("The retry gave no text.");
    } catch (error) {
      signal?.throwIfAborted();
      notices.add(`The retry failed (${mask(String(error))}).`);
    }
    return undefined;
  };

  for (let [reply, retries] = [draft, 0]; ; retries++) {
    signal?.throwIfAborted();
    const inspection = await inspectWithModel(ledger, reply, options, notices);
    const { check } = inspection;
    const next = check.ok || retries === maxRetries ? undefined : await askAgain(check);
    recordCheck(ledger, inspection, { task, isFirst: retries === 0, isLast: next === undefined });
    if (next !== undefined) reply = next;
    else if (!check.ok)
      return { text: mark(reply, inspection), outcome: "marked", check, notices: [...notices] };
    else
      return { text: reply, outcome: retries === 0 ? "passed" : "corrected", check, notices: [...notices] };
  }
}

async function inspectWithModel(
  ledger: Ledger,
  reply: string,
  { model, signal, ...options }: FilterOptions,
  notices: Set<string>,
): Promise<Inspection> {
  const inspection = inspect(ledger, reply, options);
  if (!model) return inspection;
  const { unsupported, notice } = await findUnsupported(ledger, reply, inspection.sound, { model, signal });
  if (notice) notices.add(notice);
  const ok = inspection.check.ok && unsupported.length === 0;
  return { ...inspection, check: { ...inspection.check, ok, unsupported } };
}

function feedbackOn({ unknown, foreign, untagged, figures, unsupported }: SourceCheck): string {
  const line = (problem: string, items: string[]): string[] =>
    items.length === 0
      ? []
      : [
          `- ${problem}: ${listSome(
            items.map((it) => JSON.stringify(it)),
            MAX_LISTED,
          )}.`,
        ];
  return [
    "Your reply was not shown, because of its sources:",
    ...line("No tool result had these tags", unknown),
    ...line("These tags belong to another task", foreign),
    ...(untagged ? ["- You used tools, and kept none of their tags."] : []),
    ...line("You called no tool, yet stated these figures", figures),
    ...line("The results with these tags do not support what you wrote", unsupported),
    "Write the whole reply again. Look up what you state and keep each result's tag, or say that you do not know.",
  ].join("\n");
}

/** A false tag is taken out, since a reader would trust it. */
function mark(reply: string, { check, tags }: Inspection): string {
  const { unknown, foreign, untagged, figures, unsupported } = check;
  const bad = tags.filter(({ text }) => [...unknown, ...foreign, ...unsupported].includes(text));
  const reasons = [
    ...(unknown.length + foreign.length > 0
      ? ["It cited a source that was not looked up for this request."]
      : []),
    ...(unsupported.length > 0 ? ["A source that it cited does not support it."] : []),
    ...(untagged ? ["It does not say which source each statement came from."] : []),
    ...(figures.length > 0 ? [`These figures were not looked up: ${listSome(figures, MAX_LISTED)}.`] : []),
  ];
  return `${replaceTags(reply, bad, () => "[unverified]")}\n\nThis reply is unverified. ${reasons.join(" ")}`;
}
