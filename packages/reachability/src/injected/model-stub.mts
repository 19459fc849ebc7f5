import { createServer, type ServerResponse } from "node:http";
import type { ModelEntry, ModelTurn, Reply } from "../scenario/model-schema.js";
import { listen } from "./http.mjs";
import { FORMAT_NAMES, formatOf, sideReply } from "./model/requests.mjs";
import { DEFAULT_ERROR_STATUS, isRawReply, replyTo } from "./model/turns.mjs";
import { missingFrom } from "./text.mjs";

export interface ModelStub {
  url: string;
  /** The first request that did not fit the script. */
  mismatch(): string | undefined;
  /** How many replies nobody asked for. */
  unused(): number;
  close(): void;
}

interface Request {
  method: string;
  /** The path and the query. */
  target: string;
  body: string;
}

/** How a request missed the script. Completes "a request, which ...". */
type Mismatch = string;

/** Clients refuse to start without a key, though the stub wants none. */
export const PLACEHOLDER_KEY = "scripted";

/** The variable from which a client takes its key, given the one from which it takes its address. */
export function keyVariableOf(urlVariable: string): string {
  return urlVariable === "GOOGLE_GEMINI_BASE_URL"
    ? "GEMINI_API_KEY"
    : urlVariable.replace(/_BASE_URL$/, "_API_KEY");
}

/** Serves a script in order, under any path, so that one address suits every client. */
export async function startModelStub(script: readonly ModelEntry[]): Promise<ModelStub> {
  // Raw replies alone spell out every exchange, side requests included.
  const isAllRaw = script.length > 0 && script.every(isRawReply);
  let served = 0;
  let mismatch: string | undefined;

  function answer(request: Request): Reply {
    const { method, target } = request;
    const next = script[served];
    const isClaimed = isAllRaw || (next && "path" in next && next.path && target.includes(next.path));
    const side = isClaimed ? undefined : sideReply(method, urlOf(request).pathname);
    if (side) return side;
    served++;
    const reply = !next
      ? "has no scripted reply"
      : isRawReply(next)
        ? rawReply(next, request)
        : turnReply(next, request, served);
    if (typeof reply !== "string") return reply;
    mismatch ??= `made model request ${served} (${method} ${target}), which ${reply}`;
    return {
      status: DEFAULT_ERROR_STATUS,
      json: { error: { type: "invalid_request_error", message: mismatch } },
    };
  }

  const server = createServer((request, response) => {
    let body = "";
    request.setEncoding("utf8").on("data", (text: string) => (body += text));
    request.on("end", () => send(response, answer({ method: request.method!, target: request.url!, body })));
  });
  return {
    url: `http://127.0.0.1:${await listen(server)}`,
    mismatch: () => mismatch,
    unused: () => Math.max(0, script.length - served),
    close: () => server.close().closeAllConnections(),
  };
}

function urlOf({ target }: Request): URL {
  return new URL(`http://stub/${target.replace(/^\//, "")}`);
}

function rawReply(reply: Reply, { target, body }: Request): Reply | Mismatch {
  const [fromPath, fromBody] = [missingFrom(target, reply.path), missingFrom(body, reply.expect)];
  if (fromPath) return `lacks ${fromPath} in its path`;
  return fromBody ? `lacks ${fromBody} in its body` : reply;
}

function turnReply(turn: ModelTurn, request: Request, number: number): Reply | Mismatch {
  const url = urlOf(request);
  const format = formatOf(request.method, url.pathname);
  if (!format) return `is in no known format (${FORMAT_NAMES}), and so needs a raw reply`;
  const parsed = parseBody(request.body);
  if (!parsed) return "has no JSON object as its body";
  const expected = [turn].flat().flatMap((it) => it.expect ?? []);
  const missing = missingFrom([request.body, ...parsed.strings].join("\0"), expected);
  return missing ? `lacks ${missing} in its body` : replyTo({ url, body: parsed.body }, format, turn, number);
}

/** Also gives the body's strings, in which an expectation finds quotes and line breaks without their escapes. */
function parseBody(text: string): { body: object; strings: string[] } | undefined {
  const strings: string[] = [];
  try {
    const body: unknown = JSON.parse(text, (_key, value: unknown) => {
      if (typeof value === "string") strings.push(value);
      return value;
    });
    return typeof body === "object" && body !== null ? { body, strings } : undefined;
  } catch {
    return undefined;
  }
}

function send(response: ServerResponse, { status = 200, headers = {}, json, events, body }: Reply): void {
  response.setHeader(
    "content-type",
    events ? "text/event-stream" : body === undefined ? "application/json" : "text/plain",
  );
  response.writeHead(status, headers);
  for (const event of events ?? []) response.write(eventText(event));
  response.end(events ? undefined : (body ?? JSON.stringify(json)));
}

function eventText(event: string | Record<string, unknown>): string {
  const hasExplicitName = typeof event !== "string" && Object.keys(event).sort().join() === "data,event";
  const name = typeof event === "string" ? undefined : hasExplicitName ? event.event : event.type;
  const data = hasExplicitName ? event.data : event;
  const lines = (typeof data === "string" ? data : JSON.stringify(data))
    .split("\n")
    .map((line) => `data: ${line}\n`);
  return `${typeof name === "string" ? `event: ${name}\n` : ""}${lines.join("")}\n`;
}
