import { z } from "zod";

const filled = z.string().min(1, "it is empty");
const object = z.record(z.string(), z.unknown());
const expect = z
  .union([filled, z.array(filled)])
  .optional()
  .describe("Text that the request's body must contain.");

const message = z
  .strictObject({
    think: filled.optional().describe("Reasoning that the model shows before it answers."),
    say: z.string().optional().describe("Text that the model answers."),
    call: filled.optional().describe("The name of a tool that the model calls."),
    input: object.optional().describe("The arguments of that call."),
    expect,
  })
  .refine((it) => it.input === undefined || it.call !== undefined, "`input` needs a `call`")
  .refine(
    (it) => it.say !== undefined || it.call !== undefined || it.input !== undefined,
    "a turn has `say`, `call` or `error`, and a raw reply has `json`, `events` or `body`",
  );

const failure = z.strictObject({
  error: filled.describe("The message of an error that the provider answers."),
  status: z.int().min(400).max(599).optional().describe("400 by default, which clients do not retry."),
  expect,
});

const reply = z
  .strictObject({
    path: filled.optional().describe("Text that the request's path must contain."),
    expect,
    status: z.int().min(200).max(599).optional().describe("200 by default."),
    headers: z
      .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "it is not a header name"), z.string())
      .optional(),
    json: z.unknown().optional().describe("A JSON body."),
    events: z
      .array(z.union([z.string(), object]))
      .optional()
      .describe("Server-sent events. Each is its data, named by its `type`, or is `{ event, data }`."),
    body: z.string().optional().describe("A body sent as it is."),
  })
  .refine(
    (it) => [it.json, it.events, it.body].filter((body) => body !== undefined).length === 1,
    "a reply has exactly one of `json`, `events` and `body`",
  );

const messages = z.array(message).min(1, "it is empty").describe("Several calls in one turn.");

export const modelScript = z.array(z.union([message, messages, failure, reply]));

export type ModelMessage = z.output<typeof message>;
/** One answer of the model, in no provider's format. */
export type ModelTurn = ModelMessage | ModelMessage[] | z.output<typeof failure>;
/** An HTTP response, sent as it is written. */
export type Reply = z.output<typeof reply>;
export type ModelEntry = ModelTurn | Reply;
