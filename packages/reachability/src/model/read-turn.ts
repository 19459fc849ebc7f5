import { STATUS_CODES } from "node:http";
import { createParser } from "eventsource-parser";
import type { Answer, Format } from "../injected/model/format.mjs";
import { DEFAULT_ERROR_STATUS } from "../injected/model/turns.mjs";
import { modelScript, type ModelMessage, type ModelTurn } from "../scenario/model-schema.js";

export interface ProviderReply {
  status: number;
  isStream: boolean;
  body: string;
}

/** Where providers put the message of an error: in a body, in an event, or in a response that failed. */
interface Failed {
  type?: string;
  message?: string;
  error?: string | { message?: string } | null;
  response?: Failed;
}

/** Turns a provider's reply into a turn of a script. Throws if the reply is not in that format. */
export function readTurn(format: Format, { status, isStream, body }: ProviderReply): ModelTurn {
  if (status >= 400) return errorTurn(status, body);
  const values = isStream ? eventsOf(body) : [JSON.parse(body) as Failed];
  // Clients do not retry once a reply has begun, and neither do they retry an error of the default status.
  const error = values.map(errorOf).find(Boolean);
  if (error) return { error };
  const turn = turnOf(isStream ? format.readEvents(values) : format.readBody(values[0]));
  if (!modelScript.safeParse([turn]).success)
    throw new Error("a tool call lacks a name, or an object as its input");
  return turn;
}

function eventsOf(stream: string): Failed[] {
  const events: string[] = [];
  createParser({ onEvent: ({ data }) => events.push(data) }).feed(stream);
  return events.filter((data) => data !== "" && data !== "[DONE]").map((data) => JSON.parse(data) as Failed);
}

function errorOf({ type, message, error, response }: Failed): string | undefined {
  if (error) return typeof error === "string" ? error : error.message;
  return type === "error" ? message : response && errorOf(response);
}

function errorTurn(status: number, body: string): ModelTurn {
  // A provider that refuses a key quotes a part of it, which masking would not recognise.
  const message = status === 401 || status === 403 ? undefined : messageIn(body);
  return {
    error: message || (STATUS_CODES[status] ?? "Error"),
    ...(status !== DEFAULT_ERROR_STATUS && { status }),
  };
}

function messageIn(body: string): string | undefined {
  try {
    return [JSON.parse(body) as Failed | Failed[]].flat().map(errorOf)[0];
  } catch {
    // A gateway's page of HTML.
    return undefined;
  }
}

function turnOf({ think, say, calls }: Answer): ModelTurn {
  const [first, ...rest] = calls.map(({ name, input }): ModelMessage => {
    const parsed = JSON.parse(input || "{}") as Record<string, unknown>;
    return { call: name, ...(JSON.stringify(parsed) !== "{}" && { input: parsed }) };
  });
  const message = { ...(think && { think }), ...((say || !first) && { say }), ...first };
  return rest.length === 0 ? message : [message, ...rest];
}
