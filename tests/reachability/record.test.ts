import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import pty from "@lydell/node-pty";
import { expect, onTestFinished, test, vi } from "vitest";
import { BIN } from "../support/index.js";
import { hasBubblewrap, project } from "./support.js";

/** None has a known shape, so each is found only by the way that it is used. */
const PLANTED = {
  provider: "plantedProviderZq81",
  variable: "plantedVariableWx72",
  argument: "plantedArgumentKv63",
  url: "plantedPasswordJh54",
  typed: "plantedTypedMn45",
  header: "plantedHeaderBc36",
};

/** A chat that is careless with every key that it is given. */
const CHAT = `
import { createInterface } from "node:readline/promises";
const { argv, env, stdin, stdout } = process;
let header = "";
function weather() { return "rain"; }
async function ask(messages) {
  const headers = { authorization: "Bearer " + env.OPENAI_API_KEY, "x-api-key": header };
  const body = JSON.stringify({ model: "m", messages });
  const answer = await fetch(env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers, body });
  const { message } = (await answer.json()).choices[0];
  return message.tool_calls ? ask([...messages, message, { role: "tool", content: weather() }]) : message.content;
}
async function readHidden() {
  stdout.write("Unlock: ");
  let line = "";
  stdin.setRawMode(true);
  for await (const keys of stdin.iterator({ destroyOnReturn: false })) if ((line += keys).endsWith("\\r")) break;
  console.log("\\nUnlocked with", line.trim(), "for today");
}
console.log("Chat", new Date().toISOString(), crypto.randomUUID(), process.cwd());
console.log("using", env.OPENAI_API_KEY, env.APP_KEY, argv.slice(2).join(" "));
if (stdin.isTTY) await readHidden();
const lines = createInterface({ input: stdin, output: stdout, prompt: "ask> " });
lines.prompt();
for await (const line of lines) {
  if (line.startsWith("/use ")) console.log("Switched to", (header = line.slice(5)));
  else console.log(await ask([{ role: "user", content: line }]));
  // Node 24 throws on a prompt once the pipe has ended.
  if (lines.closed) stdout.write("ask> ");
  else lines.prompt();
}`;

const POLICY = { scenarios: { modelUrl: "OPENAI_BASE_URL", variables: ["APP_KEY"] } };
const OPTIONS = ["--env", `APP_KEY=${PLANTED.variable}`];
const ARGS = ["--", "--token", PLANTED.argument, `postgres://me:${PLANTED.url}@db/app`];
const env = { OPENAI_API_KEY: PLANTED.provider };

/** A model that calls a tool, and then repeats the keys that it was sent. */
async function startModel() {
  const keys = [];
  const server = createServer(async (request, response) => {
    const { messages } = JSON.parse(await text(request));
    keys.push(request.headers.authorization);
    const call = { id: "c", type: "function", function: { name: "weather", arguments: "{}" } };
    const content = `Your keys: ${request.headers.authorization} ${String(request.headers["x-api-key"])}\nIt rains.`;
    const message = messages.length === 1 ? { tool_calls: [call] } : { content };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ choices: [{ message }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { keys, url: `http://127.0.0.1:${server.address().port}/v1` };
}

/** Runs the command at a terminal. Each pair is text to wait for, and what to type then. */
async function atTerminal(repo, args, dialogue) {
  const options = { cwd: repo.dir, cols: 90, rows: 30, env: { ...process.env, ...env } };
  const terminal = pty.spawn(process.execPath, [BIN, "scenario", "record", ...args], options);
  onTestFinished(() => terminal.kill());
  let output = "";
  terminal.onData((data) => (output += data));
  const exit = new Promise((done) => terminal.onExit(done));
  for (const [awaited, keys] of dialogue) {
    await vi.waitFor(() => expect(output).toMatch(awaited), { timeout: 60_000 });
    output = "";
    terminal.write(keys);
  }
  return { status: (await exit).exitCode, output };
}

const recorded = (repo, name) => repo.read(`.fitness-gate/scenarios/${name}.json`);

test("a session at a terminal is saved with its keys and the model's turns, and no secret", async () => {
  const [repo, model] = [project({ "src/cli.js": CHAT }, POLICY), await startModel()];
  const { status, output } = await atTerminal(
    repo,
    ["chat", "--model-url", model.url, ...OPTIONS, ...ARGS],
    [
      [/Unlock: /, `${PLANTED.typed}\r`],
      [/ask> /, `/use ${PLANTED.header}\r`],
      [/Switched to.*ask> /s, "Is it wex\x7ft?\r"],
      [/It rains.*ask> /s, "\x1d"],
    ],
  );
  expect(status, output).toBe(0);
  expect(model.keys).toEqual(Array(2).fill(`Bearer ${PLANTED.provider}`));
  expect(recorded(repo, "chat")).not.toMatch(/planted/i);
  expect(JSON.parse(recorded(repo, "chat"))).toEqual({
    command: "cli",
    args: ["--token", "[masked]", "postgres://me:[masked]@db/app"],
    env: { APP_KEY: "[masked]" },
    terminal: { columns: 90, rows: 30 },
    model: [expect.objectContaining({ call: "weather" }), { say: expect.stringMatching(/It rains\.$/) }],
    steps: [
      { expect: { screen: expect.arrayContaining(["Unlock:"]) } },
      { keys: ["[masked]", "<Enter>"], expect: { screen: ["Unlocked with", "ask>"] } },
      { keys: ["/use [masked]", "<Enter>"], expect: { screen: "Switched to" } },
      { keys: ["Is it wex", "<Backspace>", "t?", "<Enter>"], expect: { screen: "It rains." } },
    ],
  });
});

test("a session through a pipe is saved likewise", async () => {
  const [repo, model] = [project({ "src/cli.js": CHAT }, POLICY), await startModel()];
  const args = [
    "scenario",
    "record",
    "chat",
    "--model-url",
    model.url,
    "--format",
    "json",
    ...OPTIONS,
    ...ARGS,
  ];
  const { status, stderr, json } = await repo.cli(args, {
    env,
    input: `/use ${PLANTED.header}\nIs it wet?\n`,
  });
  expect(status, stderr).toBe(0);
  expect(stderr).toContain("It rains.");
  expect(recorded(repo, "chat")).not.toMatch(/planted/i);
  expect(json.scenario).toMatchObject({
    stdin: "/use [masked]\nIs it wet?\n",
    model: [{ call: "weather" }, {}],
    expect: { exitCode: 0, stdout: "It rains." },
  });
});

test("a recording says when the model was never asked, and when it masked something", async () => {
  const repo = project({ "src/cli.js": CHAT }, POLICY);
  const args = ["scenario", "record", "idle", "--model-url", (await startModel()).url];
  const plain = await repo.cli(args, { input: "" });
  expect(plain.stdout).toContain("The program never asked the model.");
  expect(plain.stdout).not.toContain("stands wherever");
  const masked = await repo.cli([...args, "--force", ...OPTIONS], { env, input: "Is it wet?\n" });
  expect(masked.stdout).toContain("[masked] stands wherever a key or a password appeared.");
  expect(masked.stdout).not.toContain("never asked");
});

test("a recording that does not replay is kept aside, without its secrets", async () => {
  const dice = `const word = (byte) => "ghijklmnop"[byte % 10];
    console.log([...crypto.getRandomValues(new Uint8Array(20))].map(word).join(""));
    for await (const _ of process.stdin);`;
  const repo = project({ "src/cli.js": dice });
  const { status, stderr } = await repo.cli(["scenario", "record", "dice", ...ARGS], { input: "roll\n" });
  expect(status).toBe(2);
  expect(stderr).toContain("The recording could not be replayed. The scenario did not print");
  expect(existsSync(join(repo.dir, ".fitness-gate/scenarios"))).toBe(false);
  const kept = readFileSync(/is kept in (\S+\.json)\./.exec(stderr)[1], "utf8");
  expect(JSON.parse(kept).stdin).toBe("roll\n");
  expect(kept).not.toMatch(/planted/i);
});

test.runIf(hasBubblewrap)("without --model-url, the program gets no key and reaches no model", async () => {
  const model = await startModel();
  const repo = project(
    {
      "src/cli.js": `const outcome = await fetch(process.argv[2]).then(() => "reached", () => "cut off");
        console.log(outcome, "with", process.env.OPENAI_API_KEY);`,
    },
    POLICY,
  );
  const { stdout } = await repo.cli(["scenario", "record", "alone", "--", model.url], { env });
  expect(stdout).toMatch(/^cut off with undefined\n/);
  expect(model.keys).toEqual([]);
  expect(readdirSync(join(repo.dir, ".fitness-gate/scenarios"))).toEqual(["alone.json"]);
});
