import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { decodeText, GateError, printable, printableLines, readIfPresent, writeAtomically } from "#core";
import { recordScenario, scenarioPath, type Scenario, type Setup } from "#reachability";
import { EXIT, type Call, type Outcome } from "../command.js";
import { openSubject } from "./subject.js";

interface Args {
  name: string;
  command?: string;
  stdin?: string;
  env?: string[];
  file?: string[];
  script?: string;
  expect?: string[];
  force?: boolean;
}

export async function addScenario(call: Call<Args>): Promise<Outcome> {
  const { args, cwd, signal, progress } = call;
  const name = args.name.replace(/\.json$/, "");
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u.test(name)) {
    throw new GateError(
      `"${args.name}" cannot name a scenario.`,
      "Use letters, digits, dots, hyphens and underscores.",
    );
  }
  const { repository, commit, ...subject } = await openSubject(cwd, undefined, signal);
  const file = scenarioPath(name);
  const path = join(repository.root, file);
  if (existsSync(path) && !args.force) {
    throw new GateError(
      `${file} exists already.`,
      "Choose another name. --force replaces it, which a person must approve.",
    );
  }
  const draft = await draftOf(call, subject.setup);
  const scenario = await recordScenario(repository, commit, draft, { ...subject, onProgress: progress });
  const json = JSON.stringify(scenario, null, 2);
  await writeAtomically(path, `${json}\n`);
  const { exitCode } = scenario.expect!;
  const warning =
    exitCode === 0 ? [] : [`The command exited with status ${exitCode}, so the scenario expects that.`];
  return {
    status: EXIT.approve,
    json: { version: 1, file, scenario },
    text: () =>
      [
        `Saved ${printable(file)}:`,
        ...printableLines(json),
        ...warning,
        "Check what it expects, then commit it.",
      ].join("\n"),
  };
}

async function draftOf({ args, rest, cwd, signal }: Call<Args>, setup: Setup): Promise<Scenario> {
  const read = async (source: string): Promise<string> => {
    const bytes = await readIfPresent(resolve(cwd, source));
    if (!bytes) throw new GateError(`${source} does not exist.`, "Name a file that does.");
    return decodeText(bytes);
  };
  const files = await Promise.all(
    pairs(args.file, "--file PATH=SOURCE").map(async ([path, source]) => [path, await read(source)] as const),
  );
  const stdin = args.stdin ?? (await pipedInput(signal));
  return {
    command: args.command ?? onlyCommand(setup),
    args: rest,
    ...(stdin !== "" && { stdin }),
    ...(args.env && { env: Object.fromEntries(pairs(args.env, "--env NAME=VALUE")) }),
    ...(args.file && { files: Object.fromEntries(files) }),
    ...(args.script !== undefined && { script: (await read(args.script)).trimEnd().split(/\r?\n/) }),
    ...(args.expect && { expect: { stdout: args.expect.length === 1 ? args.expect[0] : args.expect } }),
  };
}

function onlyCommand({ scenarios }: Setup): string {
  const names = Object.keys(scenarios.commands);
  if (names.length === 1) return names[0]!;
  throw new GateError("The policy has several commands.", `Choose with --command: ${names.join(", ")}.`);
}

function pairs(values: readonly string[] = [], usage: string): [string, string][] {
  return values.map((text) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (key === undefined) throw new GateError(`"${text}" is not a pair.`, `Write it as ${usage}.`);
    return [key, value!];
  });
}

const SILENCE_MS = 500;

/** An agent's harness may hold standard input open for ever, so a pipe that stays silent counts as empty. */
function pipedInput(signal: AbortSignal): Promise<string> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve("");
  return new Promise((done) => {
    const chunks: Buffer[] = [];
    const finish = (): void => {
      clearTimeout(timer);
      stdin.destroy();
      done(decodeText(Buffer.concat(chunks)));
    };
    const timer = setTimeout(() => setImmediate(() => chunks.length === 0 && finish()), SILENCE_MS);
    stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", finish)
      .on("error", finish);
    signal.addEventListener("abort", finish, { once: true });
  });
}
