// Runs a program for a person who is recording a scenario. The gate passes input and output through a socket.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { createInterface } from "node:readline";
import { listen, relay } from "./http.mjs";
import type { Job, LiveOutput } from "./job.mjs";
import { prepareProgram } from "./prepare.mjs";
import { PipedProgram, until, type OnOutput } from "./program.mjs";
import { TerminalProgram } from "./terminal.mjs";

const [jobFile, consoleSocket, modelSocket] = process.argv.slice(2) as [string, string, string];
const job = JSON.parse(readFileSync(jobFile, "utf8")) as Job;

// The sandbox has no network, so the recording proxy is all that the program can reach.
const bridge = job.model && createServer((client) => relay(client, connect(modelSocket)));
const { line, env } = prepareProgram(job, 0, bridge && `http://127.0.0.1:${await listen(bridge)}`);

const gate = connect({ path: consoleSocket, allowHalfOpen: true });
const passOn: OnOutput = (stream, text) =>
  gate.write(`${JSON.stringify({ stream, text } satisfies LiveOutput)}\n`);
const terminal = job.terminal && new TerminalProgram(line, env, job.terminal, passOn);
const program = terminal ?? new PipedProgram(line, env, passOn);

createInterface({ input: gate })
  .on("line", (json) => {
    const input = JSON.parse(json) as string;
    if (terminal) terminal.press(input);
    else program.write(input);
  })
  .on("close", () => void (terminal ? program.stop("SIGTERM", job.dumps) : program.finish()));

await until(() => program.status !== undefined);
await program.finish();
await once(gate.end(), "finish");
process.exit(program.status);
