import { inspect } from "node:util";

/** Takes a prompt and gives the model's answer. The signal aborts when the answer is no longer awaited. */
export type Model = (prompt: string, signal: AbortSignal) => string | Promise<string>;

/** Rejects after `seconds`, since a function that ignores its signal must not hold up the conversation. */
export async function askModelFunction(
  model: Model,
  prompt: string,
  seconds: number,
  outer: AbortSignal | undefined,
): Promise<string> {
  outer?.throwIfAborted();
  const timeout = new AbortController();
  const signal = outer ? AbortSignal.any([outer, timeout.signal]) : timeout.signal;
  const timer = setTimeout(() => timeout.abort(new Error(`no answer in ${seconds} s`)), seconds * 1000);
  try {
    return await unlessAborted(() => model(prompt, signal), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Calls a harness's function, and stops waiting at an abort. Whatever else it throws becomes an `Error`. */
export async function unlessAborted<T>(
  work: () => T | Promise<T>,
  signal: AbortSignal | undefined,
): Promise<T> {
  signal?.throwIfAborted();
  let abort = (): void => {};
  const aborted = new Promise<never>((_, fail) => (abort = () => fail(signal!.reason)));
  signal?.addEventListener("abort", abort);
  try {
    return await Promise.race([aborted, Promise.resolve().then(work)]);
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Error ? error : new Error(typeof error === "string" ? error : inspect(error));
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

/** Models like to put prose or a code fence around their JSON. */
export function extractJsonObject(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}
