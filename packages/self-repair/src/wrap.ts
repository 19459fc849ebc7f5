import { PassThrough } from "node:stream";
import { types } from "node:util";
import { mask } from "#core";
import { readToolOutput, untilAborted, type ToolOutput } from "#ledger";
import { field, readCallOptions, type CallArguments } from "./call-options.js";
import type { CallRequest, ToolResult } from "./recorded.js";

export interface WrapOptions {
  /** Where the tool's data comes from, such as "GitHub API, live". Its tags say so. */
  source?: string;
}

export interface WrappedResult extends ToolResult {
  /** What the tool returned, unmasked, such as an image. It is not enumerable, so JSON leaves it out. */
  readonly value?: unknown;
}

export interface WrappedTool<Input, Rest extends unknown[]> {
  (input: Input, ...rest: Rest | CallArguments): Promise<WrappedResult>;
}

export type Recorder = (request: CallRequest, run: () => Promise<ToolOutput>) => Promise<ToolResult>;

/** What may come with `task`, as in the turn that `runTask` gives. */
const TURN_FIELDS = ["user", "signal", "context"];

export function wrapTool<Input, Rest extends unknown[]>(
  record: Recorder,
  tool: string,
  run: (input: Input, ...rest: Rest) => unknown,
  { source }: WrapOptions = {},
): WrappedTool<Input, Rest> {
  return function (this: unknown, input, ...rest) {
    const { task, user, signal } = readCallOptions(rest);
    // `{ task }` is meant for the wrapper, and must not take the place of a parameter's default.
    const passed = run.length < 2 && holdsOnlyTask(rest) ? [] : rest;
    const isAiCall = typeof field(rest[0], "toolCallId") === "string";
    const progress =
      isAiCall && types.isGeneratorFunction(run) ? new PassThrough({ objectMode: true }) : undefined;
    let value: unknown;
    const result = record({ tool, input, task, user, source }, async () => {
      signal?.throwIfAborted();
      value = await run.call(this, input, ...(passed as Rest));
      if (isAiCall && isAsyncGenerator(value)) value = await lastValue(value, signal, progress);
      return readToolOutput(value, signal);
    }).then((it): WrappedResult => Object.defineProperty(it, "value", { value }));
    return progress ? alsoIterable(result, progress) : result;
  };
}

function holdsOnlyTask([options, ...others]: unknown[]): boolean {
  if (others.length > 0 || typeof options !== "object" || options === null) return false;
  return Object.keys(options).every(
    (key) => key === "task" || ("task" in options && TURN_FIELDS.includes(key)),
  );
}

function isAsyncGenerator(value: unknown): value is AsyncGenerator {
  return types.isGeneratorObject(value) && Symbol.asyncIterator in value;
}

/** In the `ai` package, a generator's last value is the result. Those before it show progress to the person. */
async function lastValue(
  generator: AsyncGenerator,
  signal: AbortSignal | undefined,
  progress: PassThrough | undefined,
): Promise<unknown> {
  let last: unknown;
  for await (last of untilAborted(generator, signal)) progress?.write({ value: mask(last) });
  return last;
}

/** That package looks for an iterator before it awaits, and then gets the progress and the tagged result. */
function alsoIterable(result: Promise<WrappedResult>, progress: PassThrough): Promise<WrappedResult> {
  void result.then(
    (value) => progress.end({ value }),
    (error: Error) => progress.destroy(error),
  );
  return Object.assign(result, {
    async *[Symbol.asyncIterator]() {
      for await (const { value } of progress) yield value;
    },
  });
}
