// Runs a scenario that has a model stub, a server, a terminal or steps, and exits with the program's status.
import { readFileSync, writeFileSync } from "node:fs";
import type { HttpStep, Step } from "../scenario/schema.js";
import { freePort, listenerAt, methodOf, probe } from "./http.mjs";
import type { Job } from "./job.mjs";
import { prepareProgram } from "./prepare.mjs";
import { startModelStub } from "./model-stub.mjs";
import { keyPresses } from "./keys.mjs";
import { PipedProgram, until, type OnOutput } from "./program.mjs";
import { TerminalProgram } from "./terminal.mjs";
import { inputText, missingFrom, missingFromScreen } from "./text.mjs";

const job = JSON.parse(readFileSync(process.argv[2]!, "utf8")) as Job;
const { server, model } = job;

/** Also called before each wait, so that a timeout can say what the driver was waiting for. */
const report = (problem = ""): void => writeFileSync(job.problemFile, problem);

const port = server ? (server.port ?? (await freePort())) : 0;
if (server?.port !== undefined && (await listenerAt(port))) {
  // The steps must never reach a service of the user's.
  report(`was not run: something else listens on port ${port}`);
  process.exit(1);
}
const stub = model && (await startModelStub(model.replies));
const { line, env } = prepareProgram(job, port, stub?.url);
const passOn: OnOutput = (stream, text) => process[stream].write(text);
const terminal = job.terminal && new TerminalProgram(line, env, job.terminal, passOn);
const program = terminal ?? new PipedProgram(line, env, passOn);
program.write(job.input);
const failure = (await runSteps()) ?? (await awaitEnd());
report(failure);
// A program may clear the screen as it stops.
terminal?.keepScreen();
const stopping = job.stops || failure ? await stop() : await program.finish();
report(stub?.mismatch() ?? failure ?? stopping ?? (program.status === 0 ? unusedReplies() : undefined));
process.exit(program.status);

async function runSteps(): Promise<string | undefined> {
  const ready = server?.ready;
  if (ready !== undefined) {
    const hasPrinted = (): boolean => program.stdout.includes(ready) || program.stderr.includes(ready);
    const problem = await waitFor(`did not print ${JSON.stringify(ready)}`, hasPrinted);
    if (problem) return problem;
  }
  for (const [at, step] of job.steps.entries()) {
    const problem = await runStep(step, `step ${at + 1}`);
    if (problem) return problem;
  }
  return undefined;
}

async function runStep(step: Step, name: string): Promise<string | undefined> {
  if ("path" in step) return sendRequest(step, name);
  if ("stdin" in step) {
    const seen = program.stdout.length;
    program.write(inputText(step.stdin));
    const expected = step.expect?.stdout;
    const hasAnswered = (): boolean => missingFrom(program.stdout.slice(seen), expected) === undefined;
    return waitFor(`did not print ${JSON.stringify(expected)} at ${name}`, hasAnswered);
  }
  const { screen } = terminal!;
  const { scrolled } = screen;
  const unfinished = `did not take the keys of ${name}`;
  if (step.keys !== undefined && program.closed)
    return `exited with status ${program.status}, and ${unfinished}`;
  report(unfinished);
  await terminal!.type(keyPresses(step.keys));
  return waitForScreen(() => screen.text(scrolled), step.expect?.screen, `at ${name}`);
}

async function waitForScreen(
  read: () => string,
  expected: string | string[] | undefined,
  when: string,
): Promise<string | undefined> {
  for (const piece of [expected ?? []].flat()) {
    const isShown = (): boolean => missingFromScreen(read(), piece) === undefined;
    const problem = await waitFor(`did not show ${JSON.stringify(piece)} ${when}`, isShown);
    if (problem) return problem;
  }
  return undefined;
}

/** A program at a terminal has no end of input to tell it that the scenario is over. */
async function awaitEnd(): Promise<string | undefined> {
  if (!terminal) return undefined;
  const problem = await waitForScreen(() => terminal.screen.text(0), job.terminal!.expected, "at the end");
  if (problem) return problem;
  if (!job.stops) return waitFor("did not exit", () => program.closed);
  // Its last step may have been met before it had made every request.
  for (let left = unusedReplies(); left; left = unusedReplies()) {
    const unmet = await waitFor(left, () => unusedReplies() !== left);
    if (unmet) return unmet;
  }
  await terminal.settle();
  return undefined;
}

function unusedReplies(): string | undefined {
  return stub?.unused() ? `left ${stub.unused()} of its model replies unused` : undefined;
}

async function sendRequest(step: HttpStep, name: string): Promise<string | undefined> {
  let host: string | undefined;
  const notListening = await waitFor(`did not listen on its port`, async () =>
    Boolean((host = await listenerAt(port))),
  );
  if (notListening) return notListening;
  const request = `${name} (${methodOf(step)} ${step.path})`;
  report(`did not answer ${request}`);
  const miss = await probe(host!, port, step).catch((error: Error) => `got no answer (${error.message})`);
  return miss && `failed at ${request}: it ${miss}`;
}

async function waitFor(
  problem: string,
  isMet: () => boolean | Promise<boolean>,
): Promise<string | undefined> {
  report(problem);
  // A program at a terminal shows the stub's refusal and waits for more keys.
  const isRefused = (): boolean => terminal !== undefined && stub?.mismatch() !== undefined;
  await until(async () => program.closed || isRefused() || (await isMet()));
  if (isRefused()) return terminal!.settle().then(() => problem);
  return !program.closed || (await isMet())
    ? undefined
    : `exited with status ${program.status}, and ${problem}`;
}

async function stop(): Promise<string | undefined> {
  const signal = server?.stop ?? "SIGTERM";
  return (await program.stop(signal, job.dumps)) ? undefined : `did not stop on ${signal}, and was killed`;
}
