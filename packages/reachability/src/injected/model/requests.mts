// Tells a request for a completion from the other requests that clients make.
import type { Reply } from "../../scenario/model-schema.js";
import { anthropic } from "./anthropic.mjs";
import { TOKENS, type Format } from "./format.mjs";
import { gemini } from "./gemini.mjs";
import { openaiChat } from "./openai-chat.mjs";
import { openaiResponses } from "./openai-responses.mjs";

const FORMATS: Format[] = [openaiChat, openaiResponses, anthropic, gemini];

export const FORMAT_NAMES = FORMATS.map((it) => it.name).join(", ");

export function formatOf(method: string, path: string): Format | undefined {
  return method === "POST" ? FORMATS.find((format) => format.path.test(path)) : undefined;
}

/**
 * The answer to a request that takes no turn: a token count, or anything that only reads. The providers share
 * these paths and not the field names, so one body serves them all.
 */
export function sideReply(method: string, path: string): Reply | undefined {
  if (/(\/count_tokens|\/input_tokens|:countTokens)$/.test(path)) {
    return { json: { input_tokens: TOKENS.input, totalTokens: TOKENS.input } };
  }
  if (!["GET", "HEAD", "OPTIONS"].includes(method)) return undefined;
  if (path.endsWith("/models")) {
    const models = [describeModel("scripted")];
    return { json: { object: "list", data: models, has_more: false, models } };
  }
  const id = /\/models\/(.+)$/.exec(path)?.[1];
  if (id !== undefined) return { json: describeModel(id) };
  return { status: 404, json: { error: { message: "The scripted model has no such path." } } };
}

function describeModel(id: string): object {
  return {
    id,
    name: `models/${id}`,
    object: "model",
    type: "model",
    display_name: id,
    displayName: id,
    owned_by: "scripted",
    created: 0,
    created_at: new Date(0).toISOString(),
    supportedGenerationMethods: ["generateContent", "countTokens"],
  };
}
