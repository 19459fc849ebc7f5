import { isUtf8 } from "node:buffer";
import { resolve } from "node:path";
import { decoderFor, formatJson, GateError, MASK, printable, printableLines, readIfPresent } from "#core";
import type { ScenarioDraft } from "#fitness-gate";
import { defineCommand, type Call, type Options, type Outcome, type ValuesOf } from "../command.js";
import { standardConsole } from "../console.js";
import { readPipedInput } from "../stdin.js";

const NO_MODEL_TURN =
  "The program never asked the model. If it stopped at a question, record again at a terminal, with --force: some programs drop the lines of a pipe.";

const SETUP_OPTIONS = {
  command: { type: "string", describe: "Which of the policy's commands (default: the only one)" },
  extends: { type: "string", array: true, describe: "A shared set-up to start from" },
  env: { type: "string", array: true, describe: "NAME=VALUE, for a variable that the policy lists" },
  file: {
    type: "string",
    array: true,
    describe: "PATH=SOURCE: create PATH first, with the text of SOURCE, which may hold {modelUrl}",
  },
  script: { type: "string", describe: "For a library: the file that holds the script" },
  force: { type: "boolean", describe: "Replace a scenario of that name" },
} satisfies Options;

const add = defineCommand({
  usage: "add <name>",
  summary: "Run a command once with the arguments after --, and save that as a scenario",
  rest: true,
  options: {
    ...SETUP_OPTIONS,
    stdin: { type: "string", describe: "Its standard input (default: what is piped in)" },
    expect: { type: "string", array: true, describe: "Text it must print (default: taken from the run)" },
  },
  async run(call) {
    const { addScenario } = await import("#fitness-gate");
    const { args, cwd, signal, progress } = call;
    const setup = await setupOf(call);
    const stdin = args.stdin ?? textOf(await readPipedInput(signal), "Standard input");
    const draft = {
      ...setup,
      ...(stdin !== "" && { stdin }),
      ...(args.expect && { expect: { stdout: args.expect.length === 1 ? args.expect[0] : args.expect } }),
    };
    return saved(
      await addScenario(args.name, draft, { cwd, force: args.force, signal, onProgress: progress }),
    );
  },
});

const record = defineCommand({
  usage: "record <name>",
  summary: "Use a command once, at a terminal or through a pipe, and save that as a scenario",
  rest: true,
  options: {
    ...SETUP_OPTIONS,
    "model-url": { type: "string", describe: "The base URL of the model whose turns are to be recorded" },
  },
  async run(call) {
    const { recordUse } = await import("#fitness-gate");
    const { args, cwd, format, signal, progress } = call;
    // A report in JSON has standard output to itself.
    const console = standardConsole(format === "json" ? process.stderr : process.stdout);
    const options = {
      cwd,
      force: args.force,
      modelUrl: args.modelUrl,
      console,
      signal,
      onProgress: progress,
    };
    return saved(await recordUse(args.name, await setupOf(call), options));
  },
});

export const scenario = defineCommand({
  usage: "scenario",
  summary: "Record one use of the program, which the gate replays to see what runs",
  subcommands: [add, record],
});

function saved({ file, scenario }: { file: string; scenario: ScenarioDraft }): Outcome {
  const exitCode = scenario.expect?.exitCode;
  const lines = [
    `Saved ${printable(file)}:`,
    ...printableLines(formatJson(scenario)),
    ...(exitCode ? [`The command exited with status ${exitCode}, so the scenario expects that.`] : []),
    ...(scenario.model?.length === 0 ? [NO_MODEL_TURN] : []),
    ...(JSON.stringify(scenario).includes(MASK)
      ? [`${MASK} stands wherever a key or a password appeared.`]
      : []),
    "Check what it expects, then commit it.",
  ];
  return { status: 0, json: { version: 1, file, scenario }, text: () => lines.join("\n") };
}

async function setupOf({ args, rest, cwd }: Call<ValuesOf<typeof SETUP_OPTIONS>>): Promise<ScenarioDraft> {
  const read = async (source: string): Promise<Buffer> => {
    const bytes = await readIfPresent(resolve(cwd, source));
    if (!bytes) throw new GateError(`${source} does not exist.`, "Name a file that does.");
    return bytes;
  };
  const files = await Promise.all(
    pairs(args.file, "--file PATH=SOURCE").map(
      async ([path, source]) => [path, seedOf(await read(source), source)] as const,
    ),
  );
  return {
    command: args.command,
    ...(args.extends && { extends: args.extends.length === 1 ? args.extends[0] : args.extends }),
    args: rest,
    ...(args.env && { env: Object.fromEntries(pairs(args.env, "--env NAME=VALUE")) }),
    ...(args.file && { files: Object.fromEntries(files) }),
    ...(args.script !== undefined && {
      script: textOf(await read(args.script), args.script)
        .trimEnd()
        .split(/\r?\n/),
    }),
  };
}

/** A seed is written back as UTF-8, so only that gives the program the bytes that the file has. */
function seedOf(bytes: Buffer, source: string): string {
  if (!isUtf8(bytes)) throw notUtf8(source);
  return bytes.toString();
}

function textOf(bytes: Buffer, source: string): string {
  try {
    return decoderFor(bytes, true).decode(bytes);
  } catch {
    throw notUtf8(source);
  }
}

function notUtf8(source: string): GateError {
  return new GateError(
    `${source} is not UTF-8 text, and a scenario holds no other encoding.`,
    "Convert it to UTF-8, or commit it as a file and have the command read that.",
  );
}

function pairs(values: readonly string[] = [], usage: string): [string, string][] {
  return values.map((text) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (key === undefined) throw new GateError(`"${text}" is not a pair.`, `Write it as ${usage}.`);
    return [key, value!];
  });
}
