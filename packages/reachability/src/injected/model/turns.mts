import type { ModelEntry, ModelTurn, Reply } from "../../scenario/model-schema.js";
import { joinText, type Format, type ModelRequest } from "./format.mjs";

/** Clients do not retry it. */
export const DEFAULT_ERROR_STATUS = 400;

export function isRawReply(entry: ModelEntry): entry is Reply {
  return "json" in entry || "events" in entry || "body" in entry;
}

/** Puts the script's turn of this number into a provider's format. */
export function replyTo(request: ModelRequest, format: Format, turn: ModelTurn, number: number): Reply {
  if ("error" in turn) {
    const { error, status = DEFAULT_ERROR_STATUS } = turn;
    // A client that retries would otherwise wait for up to seconds.
    return { status, headers: { "retry-after-ms": "1" }, json: format.writeError(error, status) };
  }
  const messages = [turn].flat();
  const calls = messages.flatMap(({ call, input = {} }, at) =>
    call === undefined ? [] : [{ id: `${number}_${at + 1}`, name: call, input: JSON.stringify(input) }],
  );
  const completion = {
    id: String(number),
    model: typeof request.body.model === "string" ? request.body.model : "scripted",
    think: joinText(messages, (it) => it.think),
    say: joinText(messages, (it) => it.say),
    calls,
  };
  return format.write(completion, request);
}
