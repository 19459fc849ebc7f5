import { z } from "zod";
import { explainIssue, GateError, type Repository } from "#core";
import type { Check, Report } from "#fitness-gate";
import type { CallEntry, Ledger } from "#ledger";
import { resolveAction, type Actions } from "./action-names.js";

export interface ConfirmationRequest {
  action: "land" | "restart" | "exit";
  /** The agent's own words. */
  reason: string;
  /** The whole question, for a person to read: masked, and safe to print. */
  message: string;
  /** The stored request, which a person can also answer with `fitness-gate requests`. The tools always give it. */
  id?: string;
  /** Aborted once the answer is no longer needed, so that the question can be withdrawn. The tools always give it. */
  signal?: AbortSignal;
}

/** Asks a person. Only `true` is a yes. If it throws, the request goes on waiting. */
export type Confirm = (request: ConfirmationRequest) => boolean | Promise<boolean>;

/** Adds what earlier refusals taught to a report. */
export type AddLessons = (report: Report, options: { cwd: string; signal?: AbortSignal }) => Promise<Report>;

export interface ToolContext {
  repository: Repository;
  ledger: Ledger;
  /** The entry of the call that is running. */
  call: CallEntry;
  actor: string;
  task: string | undefined;
  /** As it is stored. With one, a tool shows no other user's words. */
  user: string | undefined;
  confirm: Confirm | undefined;
  checks: readonly Check[] | undefined;
  withLessons: AddLessons | undefined;
}

export interface Action<Input> {
  summary: string;
  /** Only a read-only action has aliases, and only such an action may be abbreviated. */
  aliases?: readonly string[];
  run(input: Input, context: ToolContext): string | Promise<string>;
}

/** JSON Schema, typed so that the schema types of the model SDKs accept it. They refuse `unknown` for a keyword. */
export interface InputSchema {
  type: "object";
  properties: Record<string, Keywords>;
  required: string[];
  additionalProperties: false;
  [keyword: string]: Keywords[string];
}

type Keywords = Record<string, any>; // oxlint-disable-line typescript/no-explicit-any

/** A tool before it is bound to a repository. */
export interface Definition {
  name: string;
  description: string;
  inputSchema: InputSchema;
  readOnly: boolean;
  actions: Actions;
  run(input: unknown, context: ToolContext): Promise<string>;
}

/** One flat object serves all actions: several model APIs refuse a schema that is a union. */
export function defineTool<Input extends z.ZodObject>(
  name: string,
  purpose: string,
  parameters: Input,
  actions: Record<string, Action<z.output<Input>>>,
): Definition {
  const schema = z.strictObject({ action: z.enum(Object.keys(actions)), ...parameters.shape });
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema);
  const menu = Object.entries(actions).map(([action, { summary }]) => `- ${action}: ${summary}`);
  return {
    name,
    description: [`${purpose} Actions:`, ...menu].join("\n"),
    inputSchema: inputSchema as InputSchema,
    readOnly: Object.values(actions).every(({ aliases }) => aliases),
    actions,
    async run(input, context) {
      const given = readInput(input);
      const action = resolveAction(given.action, actions);
      const parsed = schema.safeParse({ ...given, action }, { reportInput: true });
      if (parsed.success) return actions[action]!.run(parsed.data as z.output<Input>, context);
      const { cause, remedy } = explainIssue(schema, parsed.error.issues);
      throw new GateError(`Bad input: ${cause}`, remedy);
    },
  };
}

/** Some model APIs give the arguments as JSON text, and send null for a parameter that is left out. */
function readInput(input: unknown): Record<string, unknown> {
  try {
    const text = typeof input === "string" ? input : JSON.stringify(input ?? {});
    const given: unknown = JSON.parse(text, (_, value: unknown) => value ?? undefined);
    if (typeof given === "object" && !Array.isArray(given)) return { ...given };
  } catch {
    // Invalid JSON gets the same error as JSON that is not an object.
  }
  throw new GateError("The input is not a JSON object.", 'Give one such as {"action": "..."}.');
}

/** A parameter that this action cannot do without. */
export function required<T>(value: T | undefined, name: string): T {
  if (value !== undefined && (typeof value !== "string" || value.trim() !== "")) return value;
  throw new GateError(`This action needs "${name}".`, `Call it again with "${name}".`);
}
