import { isUtf8 } from "node:buffer";
import { addAbortSignal, Readable } from "node:stream";
import { types } from "node:util";
import { mask } from "#core";

/** What a tool returned, as a model reads it. Data is masked by its keys here, and the text is still to be masked. */
export interface ToolOutput {
  text: string;
  /** The tool reported a failure without throwing. */
  isError: boolean;
}

/** A stream may never end. This is far more than is shown or recorded. */
const MAX_STREAM_LENGTH = 1_000_000;
const MCP_FIELDS = ["content", "structuredContent", "isError", "_meta"];

interface McpResult {
  content: { type: string; text?: unknown; data?: unknown; mimeType?: unknown }[];
  structuredContent?: unknown;
}

/**
 * The failure in an MCP result with `isError`, a response with an error's status, or an error that was returned.
 * It reads no stream.
 */
export function reportedFailure(value: unknown): string | undefined {
  if (value instanceof Response) return value.status >= 400 ? `HTTP ${value.status}` : undefined;
  if (value instanceof Error) return String(value);
  const isError = typeof value === "object" && value !== null && "isError" in value && value.isError === true;
  return isError ? asText(value) : undefined;
}

/** Reads whatever a tool returned. A stream or a generator is used up. */
export async function readToolOutput(value: unknown, signal?: AbortSignal): Promise<ToolOutput> {
  return { text: await readText(value, signal), isError: reportedFailure(value) !== undefined };
}

async function readText(value: unknown, signal: AbortSignal | undefined): Promise<string> {
  if (value instanceof Response) return `HTTP ${value.status}\n${await readText(value.body ?? "", signal)}`;
  if (value instanceof Blob) return readStream(value.stream(), signal);
  return isStream(value) ? readStream(value, signal) : asText(value);
}

function asText(value: unknown): string {
  if (typeof value === "string") return value;
  if (isMcpResult(value)) return mcpText(value);
  // JSON has no word for NaN, and would put quotes around a bigint.
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (types.isUint8Array(value) && isUtf8(value) && !value.includes(0)) return Buffer.from(value).toString();
  return JSON.stringify(mask(value)) ?? "";
}

function isStream(value: unknown): value is AsyncIterable<unknown> | Iterable<unknown> {
  if (typeof value !== "object" || value === null) return false;
  return Symbol.asyncIterator in value || (Symbol.iterator in value && "next" in value);
}

/** Pieces of text or bytes are joined, so that a secret which spans two is seen. Other values get a line each. */
async function readStream(
  stream: AsyncIterable<unknown> | Iterable<unknown>,
  signal: AbortSignal | undefined,
): Promise<string> {
  const pieces: Uint8Array[] = [];
  let [length, inText] = [0, false];
  for await (const value of untilAborted(stream, signal)) {
    const isPiece = typeof value === "string" || types.isUint8Array(value);
    const piece = isPiece ? value : `${inText ? "\n" : ""}${asText(value)}\n`;
    inText = isPiece;
    pieces.push(typeof piece === "string" ? Buffer.from(piece) : piece);
    length += Math.max(1, pieces.at(-1)!.length);
    if (length > MAX_STREAM_LENGTH) break;
  }
  const bytes = Buffer.concat(pieces);
  if (length <= MAX_STREAM_LENGTH) return inText ? asText(bytes) : asText(bytes).trimEnd();
  // The cut may fall inside a character, so the test for UTF-8 cannot be used.
  return `The stream was closed after ${bytes.length} bytes.\n${bytes.includes(0) ? "" : bytes.toString()}`;
}

/** The stream's values. An abort ends the wait, and closes the stream, even if that ignores the signal. */
export async function* untilAborted(
  stream: AsyncIterable<unknown> | Iterable<unknown>,
  signal: AbortSignal | undefined,
): AsyncGenerator {
  if (!signal) return yield* stream;
  signal.throwIfAborted();
  if (stream instanceof Readable) return yield* addAbortSignal(signal, stream);
  if (stream instanceof ReadableStream) return yield* stream.pipeThrough(new TransformStream(), { signal });
  const iterator = untilAborted(stream, undefined);
  let abort = (): void => {};
  try {
    for (;;) {
      signal.throwIfAborted();
      const step = await new Promise<IteratorResult<unknown>>((done, fail) => {
        abort = () => fail(signal.reason);
        signal.addEventListener("abort", abort);
        iterator.next().then(done, fail);
      });
      signal.removeEventListener("abort", abort);
      if (step.done) return;
      yield step.value;
    }
  } finally {
    signal.removeEventListener("abort", abort);
    // A generator that is still waiting takes this up only at its next value, so it is not awaited.
    iterator.return(undefined).catch(() => {});
  }
}

function isMcpResult(value: unknown): value is McpResult {
  if (typeof value !== "object" || value === null || !("content" in value)) return false;
  const isPart = (part: { type?: unknown } | null): boolean => typeof part?.type === "string";
  const { content } = value;
  return (
    Array.isArray(content) &&
    content.every(isPart) &&
    Object.keys(value).every((it) => MCP_FIELDS.includes(it))
  );
}

function mcpText({ content, structuredContent }: McpResult): string {
  const parts = content.map((part) => {
    if (typeof part.text === "string") return part.text;
    if (typeof part.data !== "string") return asText(part);
    return `[${typeof part.mimeType === "string" ? part.mimeType : part.type}, ${Buffer.byteLength(part.data, "base64")} bytes]`;
  });
  // A server usually repeats its structured content as text.
  const bare = (text: string): string => text.replace(/\s/g, "");
  const structured = bare(JSON.stringify(structuredContent) ?? "");
  const isNew = structured !== "" && !parts.some((part) => bare(part) === structured);
  return [...parts, ...(isNew ? [asText(structuredContent)] : [])].join("\n");
}
