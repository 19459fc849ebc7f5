// Runs a draft with a person's input, in the same sandbox and on the same terminal as its replay.
import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Copy, RunResult } from "#runner";
import { relay } from "../injected/http.mjs";
import type { LiveOutput, TerminalSize } from "../injected/job.mjs";
import { keyVariableOf } from "../injected/model-stub.mjs";
import { driverLine } from "../scenario/drive.js";
import { prepareLaunch } from "../scenario/launch.js";
import type { Scenario } from "../scenario/schema.js";
import { listOf, type ScenarioSettings } from "../settings.js";

/** The person's side of a recording. */
export interface Console {
  /** Absent when the input is a pipe. */
  size: TerminalSize | undefined;
  /** Called as the program starts. Passes on the input, then `undefined` at its end. Returns what stops that. */
  open(onInput: (text: string | undefined) => void): () => void;
  write(stream: LiveOutput["stream"], text: string): void;
}

export type Send = (text: string | undefined) => void;

/** Takes note of what passes between the person and the program. */
export interface Recorder {
  /** Passes input on through `send`. For both, `undefined` is the end of it. */
  input(text: string | undefined, send: Send): void;
  /** Gives what to show. */
  output(output: LiveOutput): string;
}

export interface LiveOptions {
  settings: ScenarioSettings;
  console: Console;
  recorder: Recorder;
  /** The recording proxy's address. */
  proxyUrl: string | undefined;
}

const ONE_DAY_SECONDS = 86_400;

export async function runLive(scenario: Scenario, copy: Copy, options: LiveOptions): Promise<RunResult> {
  const { settings, proxyUrl } = options;
  // With steps, even none, it gets a driver's job.
  const { command } = prepareLaunch({ ...scenario, steps: [] }, settings, copy, false);
  const sockets = [join(copy.scratch, "console"), join(copy.scratch, "model")];
  const sessions: Promise<void>[] = [];
  const servers = [
    createServer((driver) => sessions.length === 0 && sessions.push(converse(driver, options))),
    ...(proxyUrl ? [bridgeTo(new URL(proxyUrl))] : []),
  ];
  try {
    await Promise.all(servers.map((server, at) => once(server.listen(sockets[at]), "listening")));
    const line = driverLine("live-driver", copy, sockets);
    const env = { ...command.env, ...(proxyUrl && providerKeys(settings)) };
    return await copy.run({ ...command, line, env, timeoutSeconds: ONE_DAY_SECONDS });
  } finally {
    for (const server of servers) server.close();
    await Promise.all(sessions);
  }
}

function bridgeTo({ hostname, port }: URL): Server {
  return createServer((client) => relay(client, connect(Number(port), hostname)));
}

/** The person's own keys, for the variables in which a replay gets a placeholder. */
function providerKeys({ modelUrl }: ScenarioSettings): Record<string, string> {
  const names = listOf(modelUrl).map(keyVariableOf);
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

/** Settles when the driver has gone. */
function converse(driver: Socket, { console, recorder }: LiveOptions): Promise<void> {
  const send: Send = (text) => {
    if (text === undefined) driver.end();
    else if (driver.writable) driver.write(`${JSON.stringify(text)}\n`);
  };
  const stopReading = console.open((text) => recorder.input(text, send));
  // A program may exit before it has read all of its input, and then the connection is reset.
  const ignore = (): void => {};
  createInterface({ input: driver.on("error", ignore) })
    .on("error", ignore)
    .on("line", (json) => {
      // The last line is cut short when the driver is killed.
      if (!json.endsWith('"}')) return;
      const output = JSON.parse(json) as LiveOutput;
      console.write(output.stream, recorder.output(output));
    });
  return new Promise<void>((done) => driver.on("close", done)).then(stopReading);
}
