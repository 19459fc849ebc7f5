export interface ToolCall {
  name: string;
  /** As JSON text. */
  input: string;
}

/** What a model answered to one request. */
export interface Answer {
  think: string;
  say: string;
  calls: ToolCall[];
}

/** An answer with what providers put around it. No two ids in a script are equal. */
export interface Completion extends Answer {
  id: string;
  model: string;
  calls: (ToolCall & { id: string })[];
}

export interface ModelRequest {
  url: URL;
  body: { model?: unknown; stream?: unknown };
}

export type ServerEvent = string | Record<string, unknown>;

/** A provider's wire format. The stub writes it, and the recording proxy reads it. */
export interface Format<Body = unknown, Event = unknown> {
  name: string;
  /** Matches the path of a request for a completion. */
  path: RegExp;
  write(completion: Completion, request: ModelRequest): { json: unknown } | { events: ServerEvent[] };
  writeError(message: string, status: number): unknown;
  readBody(body: Body): Answer;
  readEvents(events: Event[]): Answer;
}

/** Programs divide by token counts and show them, so they are not zero. They never vary, so screens do not. */
export const TOKENS = { input: 10, output: 5, total: 15 };

/** A stream gives text in two pieces, so that the program's code for joining them runs. */
export function pieces(text: string): string[] {
  const characters = Array.from(text);
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}

/** Joins the text that each item holds, if it holds any. */
export function joinText<T>(items: readonly T[], textOf: (item: T) => string | null | undefined): string {
  return items.map((item) => textOf(item) ?? "").join("");
}
