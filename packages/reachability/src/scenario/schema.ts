import { z } from "zod";
import { nearest } from "#core";
import { findUnknownKey, KEY_NAMES } from "../injected/keys.mjs";
import { modelScript } from "./model-schema.js";

const text = z.string().refine((value) => !value.includes("\0"), "it holds a NUL character");
const filled = z.string().min(1, "it is empty");
const substrings = z.union([filled, z.array(filled)]);
const headers = z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "it is not a header name"), z.string());
const status = z.int().min(200).max(599);
const exitCode = z.int().min(0).max(255);
const object = z.record(z.string(), z.unknown());
const input = z.union([z.string(), object, z.array(z.union([z.string(), object]))]);

const path = text
  .min(1, "it is empty")
  .refine((it) => !it.startsWith("/") && !it.split("/").includes(".."), "it must stay inside the checkout")
  .refine(
    (it) => it.split("/").every((name) => Buffer.byteLength(name) <= 255) && Buffer.byteLength(it) <= 800,
    "it is too long for a file system",
  );

const httpStep = z.strictObject({
  method: z
    .string()
    .regex(/^[A-Za-z-]+$/, "it is not an HTTP method")
    .optional()
    .describe("GET, or POST when there is a body."),
  path: z.string().regex(/^\//, "it must start with /").describe("The path and query."),
  headers: headers.optional(),
  body: z.string().optional().describe("Sent as it is."),
  json: z.unknown().optional().describe("Sent as JSON."),
  expect: z
    .strictObject({
      status: status.optional().describe("By default, anything below 400."),
      body: substrings.optional().describe("Text that the response must contain."),
    })
    .optional(),
});

const inputStep = z.strictObject({
  stdin: input.describe("Written to standard input, in the same forms as the scenario's `stdin`."),
  expect: z
    .strictObject({ stdout: substrings.describe("Text to wait for before the next step.") })
    .optional(),
});

const keys = filled.superRefine((value, context) => {
  const unknown = findUnknownKey(value);
  if (unknown === undefined) return;
  const guess = nearest(unknown, KEY_NAMES);
  context.addIssue(`${unknown} is not a key; the nearest is ${guess}, and <Less> types a "<"`);
});

const terminalStep = z
  .strictObject({
    keys: z
      .union([keys, z.array(keys)])
      .optional()
      .describe("Text to type, with keys such as <Enter>, <Up> and <Ctrl+C>."),
    expect: z
      .strictObject({ screen: substrings.describe("Text to wait for before the next step.") })
      .optional(),
  })
  .refine((it) => it.keys !== undefined || it.expect !== undefined, "the step is empty");

const answer = z.strictObject({
  args: text.min(1, "it is empty").optional().describe("Text that the arguments must contain."),
  stdout: text.optional(),
  stderr: text.optional(),
  exitCode: exitCode.optional().describe("0 by default."),
  readsInput: z.boolean().optional().describe("It first reads its standard input to the end."),
});

const size = z.int().min(2).max(1000);

const fields = z.strictObject({
  $schema: z.string().optional(),
  description: z.string().optional().describe("What the scenario shows, for its readers."),
  shared: z
    .literal(true)
    .optional()
    .describe("This file is a set-up for scenarios to extend, and is not run."),
  extends: substrings.optional().describe("The shared set-ups to start from, by name."),
  command: filled.optional().describe("The name of one of the policy's `commands`."),
  args: z
    .array(text)
    .optional()
    .describe(
      "Arguments, each passed as one word. {modelUrl} is the model stub's address; {port}, a server's port.",
    ),
  stdin: input
    .optional()
    .describe("Standard input: text, or a list of lines in which an object is a line of JSON."),
  env: z
    .record(z.string(), text)
    .optional()
    .describe("Variables that the policy lists in `scenarios.variables`."),
  files: z
    .record(path, z.union([z.string(), object, z.array(z.unknown())]))
    .optional()
    .describe("Files to create first, as text or JSON. A path that starts with ~/ is in the temporary home."),
  programs: z
    .record(
      z.string().regex(/^\w[\w.+-]{0,99}$/, "it is not the name of a program"),
      z.union([answer, z.array(answer).min(1, "it is empty")]),
    )
    .optional()
    .describe("Stand-ins for programs on PATH. Each gives the first of its answers that fits the arguments."),
  terminal: z
    .union([z.boolean(), z.strictObject({ columns: size.optional(), rows: size.optional() })])
    .optional()
    .describe("Run on a pseudo-terminal, of 80 columns and 24 rows by default."),
  script: z
    .union([filled, z.array(z.string())])
    .optional()
    .describe("For a library: an ES module, or its lines, that imports only the public entry."),
  model: modelScript
    .optional()
    .describe("What a scripted model answers to the program's requests, in order."),
  server: z
    .strictObject({
      ready: filled.optional().describe("Output to wait for. HTTP steps wait for the port in any case."),
      port: z.int().min(1).max(65_535).optional().describe("For a server whose port is fixed."),
      stop: z.enum(["SIGTERM", "SIGINT", "SIGHUP"]).optional().describe("SIGTERM by default."),
    })
    .optional()
    .describe("The program runs until it is stopped, after the last step. An HTTP step implies this."),
  steps: z
    .array(z.union([httpStep, inputStep, terminalStep]))
    .optional()
    .describe("HTTP requests, lines of input or keys, in order."),
  timeoutSeconds: z.number().positive().optional().describe("A limit below the policy's."),
  expect: z
    .strictObject({
      exitCode: exitCode.optional().describe("0 by default; any for a program that is stopped."),
      screen: substrings.optional().describe("Text that the terminal must have shown by the end."),
      stdout: substrings.optional().describe("Text that standard output must contain."),
      stderr: substrings.optional().describe("Text that standard error must contain."),
      files: z
        .record(path, z.union([substrings, z.null()]))
        .optional()
        .describe("Text that each file must contain afterwards; null for one that must not exist."),
    })
    .optional(),
});

/** A scenario or a shared set-up, as it stands in its file. */
export type ScenarioFile = z.output<typeof fields>;
/** A scenario, with all that it takes from shared set-ups. */
export type Scenario = ScenarioFile & { command: string };
export type TerminalStep = z.output<typeof terminalStep>;
export type Answer = z.output<typeof answer>;
export type Step = NonNullable<Scenario["steps"]>[number];
export type HttpStep = z.output<typeof httpStep>;

/** What a shared set-up may hold. */
const SHARED = "command args env files programs terminal timeoutSeconds description shared $schema".split(
  " ",
);

export function expectsOutput({ expect = {}, steps = [] }: ScenarioFile): boolean {
  const fromSteps = steps.map((step) => Object.values(step.expect ?? {}));
  const texts = [expect.stdout, expect.stderr, expect.screen, Object.values(expect.files ?? {}), fromSteps];
  return texts.flat(3).some((it) => typeof it === "string" && it.trim());
}

export const scenarioSchema = fields
  .superRefine((file, context) => {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: [key], message });
    if (file.shared) {
      const key = Object.keys(file).find((it) => !SHARED.includes(it));
      if (key !== undefined) refuse(key, "it belongs in a scenario, not in a shared set-up");
    } else if (file.command === undefined && file.extends === undefined) {
      context.addIssue({ code: "invalid_type", path: ["command"], expected: "string", input: undefined });
    } else if (!expectsOutput(file)) {
      refuse(
        "expect",
        "a scenario must expect some output: text in `stdout`, `stderr`, `screen`, `files` or a step's answer",
      );
    }
  })
  .describe("Arguments, input and expectations for one of the policy's commands.");
