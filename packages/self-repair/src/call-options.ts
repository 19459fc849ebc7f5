import { storedCaller } from "#ledger";
import type { Confirm } from "./tools/definition.js";

export interface CallOptions {
  /** The id of the task that the call belongs to. */
  task?: string;
  /** Whose request it serves. The tools then show nothing of other users. Leave it out for the operator. */
  user?: string;
  signal?: AbortSignal;
  /** Asks the person of this conversation, in place of the toolkit's `confirm`. */
  confirm?: Confirm;
}

/** What the `ai` package passes after the input. Its context may hold `task`, `user` and `confirm`. */
interface AiOptions {
  abortSignal?: AbortSignal;
  experimental_context?: unknown;
}

/** `@openai/agents` passes this, whose context may hold the same, and then an object with the `signal`. */
interface AgentsContext {
  context?: unknown;
}

/** The arguments after a tool's input: this library's options, or those of a harness that calls it directly. */
export type CallArguments = [
  options?: CallOptions & AiOptions & AgentsContext,
  details?: { signal?: AbortSignal },
];

/** The `user` is given as the ledger stores it. */
export function readCallOptions(args: readonly unknown[]): CallOptions {
  const places = args.flatMap((it) => [it, field(it, "experimental_context"), field(it, "context")]);
  const values = (...names: string[]): unknown[] =>
    places.flatMap((it) => names.map((name) => field(it, name)));
  return {
    task: values("task").find((it) => typeof it === "string"),
    user: storedCaller(values("user").find((it) => it !== undefined)),
    signal: values("signal", "abortSignal").find((it) => it instanceof AbortSignal),
    confirm: values("confirm").find((it): it is Confirm => typeof it === "function"),
  };
}

export function field(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}
