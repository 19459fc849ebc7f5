import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { GateError } from "#core";
import { listen } from "../injected/http.mjs";
import { FORMAT_NAMES, formatOf, sideReply } from "../injected/model/requests.mjs";
import type { ModelTurn } from "../scenario/model-schema.js";
import { credentialsIn, isKey, secretsIn, withoutCredentials } from "./credentials.js";
import { readTurn, type ProviderReply } from "./read-turn.js";

export interface RecordingProxy {
  /** On the loopback address. It stands for the whole upstream address, its path included. */
  url: string;
  /** The model's turns so far, without secrets. Throws if a request failed, or cannot be replayed from a turn. */
  turns(): ModelTurn[];
  /** The keys that the program has sent, and those in the turns taken so far, so that they can be kept out of the rest of a recording. */
  credentials(): string[];
  close(): Promise<void>;
}

interface Exchange {
  method: string;
  path: string;
  /** Grows as it arrives. Absent if the program gave up before the provider answered. */
  reply?: ProviderReply;
  failure?: GateError;
}

/** These describe one connection or one encoding of a body, and each side of the proxy has its own. */
const HOP_HEADERS =
  /^(host|connection|keep-alive|upgrade|expect|te|trailer|proxy-.*|transfer-encoding|content-length|accept-encoding)$/;

/** Stands between a program and its model while a scenario is recorded. It talks to `upstream` and nothing else. */
export async function startRecordingProxy(
  upstream: string,
  { signal }: { signal?: AbortSignal | undefined } = {},
): Promise<RecordingProxy> {
  const base = baseOf(upstream);
  const exchanges: Exchange[] = [];
  const credentials = new Set<string>();

  const server = createServer((request, response) => {
    const target = request.url!.startsWith("/") ? new URL(base + request.url!) : undefined;
    if (!target?.href.startsWith(`${base}/`))
      return refuse(response, 400, `The proxy forwards only to ${base}.`);
    const exchange: Exchange = { method: request.method!, path: target.pathname };
    exchanges.push(exchange);
    forward(request, response, target, exchange, credentials).catch((error: Error) => {
      // The program hung up, which is its right.
      if (response.destroyed) return;
      exchange.failure = error instanceof GateError ? error : unreachable(base, error);
      if (response.headersSent) response.destroy();
      else refuse(response, 502, exchange.failure.message);
    });
  });
  const close = (): Promise<void> =>
    new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
  const url = `http://127.0.0.1:${await listen(server)}`;
  signal?.addEventListener("abort", () => void close(), { once: true });
  return {
    url,
    turns() {
      const turns = exchanges.flatMap(turnsOf);
      for (const key of secretsIn(turns).filter(isKey)) credentials.add(key);
      return withoutCredentials(turns, credentials);
    },
    credentials: () => [...credentials],
    close,
  };
}

/** The address without a final slash. The error does not repeat it, since it may hold a key. */
function baseOf(upstream: string): string {
  const url = URL.canParse(upstream) ? new URL(upstream) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new GateError(
      "The model's address must be an http or https URL, without a user, a password or a query.",
      "Give the base URL that the program would use, such as http://127.0.0.1:11434/v1.",
    );
  }
  return url.href.replace(/\/+$/, "");
}

async function forward(
  request: IncomingMessage,
  response: ServerResponse,
  target: URL,
  exchange: Exchange,
  credentials: Set<string>,
): Promise<void> {
  const hangUp = new AbortController();
  response.on("close", () => hangUp.abort());
  let body = Buffer.alloc(0);
  try {
    body = await buffer(request);
  } finally {
    // A request that the program broke off has shown its headers all the same.
    for (const key of credentialsIn(request.headers, target.searchParams, body.toString()))
      credentials.add(key);
  }
  const headers = Object.entries(request.headers).filter(([name]) => !HOP_HEADERS.test(name));
  const answer = await fetch(target, {
    method: exchange.method,
    headers: headers.map(([name, value]) => [name, String(value)]),
    body: body.length > 0 ? body : null,
    redirect: "manual",
    signal: hangUp.signal,
  });
  const { status } = answer;
  // Passed on, a redirect would send the program and its key to an address that nobody chose.
  if (status >= 300 && status < 400 && status !== 304) {
    throw new GateError(
      `The model at ${target.origin} answered with a redirect (${status}), which is not followed.`,
      "Give the address that it redirects to, if you trust it.",
    );
  }
  const isStream = answer.headers.get("content-type")?.startsWith("text/event-stream") ?? false;
  const reply = (exchange.reply = { status, isStream, body: "" });
  // `fetch` has decompressed the body.
  const passed = [...answer.headers].filter(
    ([name]) => !HOP_HEADERS.test(name) && name !== "content-encoding",
  );
  response.writeHead(status, passed.flat()).flushHeaders();
  const decoder = new TextDecoder();
  for await (const chunk of (answer.body ?? []) as AsyncIterable<Uint8Array>) {
    reply.body += decoder.decode(chunk, { stream: true });
    response.write(chunk);
  }
  response.end();
}

function unreachable(base: string, error: Error): GateError {
  const reason = error.cause instanceof Error ? error.cause.message : error.message;
  return new GateError(
    `The model at ${base} did not answer (${reason}).`,
    "Check the address, and that the model is running.",
  );
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" });
  response.end(JSON.stringify({ error: { message } }));
}

function turnsOf({ method, path, reply, failure }: Exchange): ModelTurn[] {
  if (sideReply(method, path)) return [];
  if (failure) throw failure;
  const format = formatOf(method, path);
  if (!format) {
    throw new GateError(
      `The request ${method} ${path} is in no known format (${FORMAT_NAMES}).`,
      "Write this scenario by hand, with a raw reply for that request.",
    );
  }
  // On replay the request is made again, and must take a turn.
  if (!reply) return [{ say: "" }];
  try {
    return [readTurn(format, reply)];
  } catch (error) {
    // The parser's message would quote the reply.
    const reason = error instanceof SyntaxError ? "it holds broken JSON" : (error as Error).message;
    throw new GateError(
      `The reply to ${method} ${path} is not in ${format.name} format: ${reason}.`,
      "Record again. If it repeats, write this scenario by hand, with a raw reply for that request.",
    );
  }
}
