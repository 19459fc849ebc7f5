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
  const aborted = new Promise<never>((_, fail) =>
    signal.addEventListener("abort", () => fail(signal.reason)),
  );
  try {
    return await Promise.race([aborted, Promise.resolve().then(() => model(prompt, signal))]);
  } finally {
    clearTimeout(timer);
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
