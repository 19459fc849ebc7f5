import { expect, test } from "vitest";
import { CONFINEMENTS, measure, project, scenario } from "./support.js";

const CHAT = `
import { execSync } from "node:child_process";
import { createInterface } from "node:readline/promises";
const url = process.argv[process.argv.indexOf("--url") + 1];
function weather({ city }) { return "rain in " + city + ", " + execSync("xclip -o"); }
async function ask(messages) {
  const body = JSON.stringify({ model: "m", messages });
  const { message } = (await (await fetch(url + "/chat/completions", { method: "POST", body })).json()).choices[0];
  const [call] = message.tool_calls ?? [];
  if (!call) return message.content;
  const content = weather(JSON.parse(call.function.arguments));
  return ask([...messages, message, { role: "tool", tool_call_id: call.id, content }]);
}
const lines = createInterface({ input: process.stdin, output: process.stdout });
for (;;) console.log(await ask([{ role: "user", content: await lines.question("> ") }]));`;

test.each(CONFINEMENTS)("a chat at a terminal calls a tool, with confinement %s", async (confinement) => {
  const repo = project({
    "src/cli.js": CHAT,
    ...scenario("chat", {
      args: ["--url", "{modelUrl}"],
      terminal: true,
      programs: { xclip: { stdout: "copied text", exitCode: 0 } },
      model: [{ call: "weather", input: { city: "Oslo" } }, { say: "It rains." }],
      steps: [
        { expect: { screen: "> " } },
        { keys: ["Is it wet?", "<Enter>"], expect: { screen: "It rains." } },
      ],
    }),
  });
  const { results, ran } = await measure(repo, { runner: { confinement } });
  expect(results.chat).toMatchObject({ status: "passed", ignored: [] });
  expect(ran).toEqual(["weather", "ask"]);
});

const TOOL = `
import { openSync } from "node:fs";
const { stdin, stdout, argv, env } = process;
function raw() {
  openSync("/dev/tty", "r");
  stdin.setRawMode(true).setEncoding("utf8").on("data", (key) => console.log("got", JSON.stringify(key)));
  console.log("size", stdout.columns, stdout.rows, "CI", env.CI);
}
function save() { console.log("saved"); process.exit(3); }
function cooked() { process.on("SIGINT", () => setTimeout(() => save(), 50)); stdin.resume(); console.log("waiting"); }
if (argv[2] === "flood") console.log("first\\n" + "line\\n".repeat(3000) + "last");
else if (argv[2] === "cooked") cooked();
else if (argv[2] === "draw") { raw(); stdout.write("\\x1b[2J\\x1b[Hwrong\\r\\x1b[31mright\\x1b[0m\\x1b[3;5Hplace"); }
else { raw(); stdout.write(argv[2] ?? ""); }`;

test("the program has a real terminal", async () => {
  const at = (name, args, steps, fields) => scenario(name, { terminal: true, args, steps, ...fields });
  const got = (key) => ({ screen: `got ${JSON.stringify(key)}` });
  const ready = { expect: { screen: "size 80 24 CI undefined" } };
  const repo = project({
    "src/cli.js": TOOL,
    ...at(
      "keys",
      [],
      [
        { expect: { screen: "size 100 24" } },
        { keys: "<Up>", expect: got("\x1b[A") },
        { keys: "é<ctrl+c><Less>", expect: { screen: 'got "é" got "\\u0003" got "<"' } },
      ],
      { terminal: { columns: 100 } },
    ),
    ...at(
      "modes",
      ["\x1b[?1h\x1b[9;1H\x1b[6n"],
      [{ expect: got("\x1b[9;1R") }, { keys: "<Up>", expect: got("\x1bOA") }],
    ),
    ...at("marker", ["\x1b]7770;x\x07"], [ready, { keys: "k", expect: got("k") }]),
    ...at("interrupt", ["cooked"], [{ expect: { screen: "waiting" } }, { keys: "<Ctrl+C>" }], {
      expect: { exitCode: 3, screen: "saved" },
    }),
    ...at("flood", ["flood"], undefined, { expect: { screen: ["first", "last"] } }),
    ...at("early", ["flood"], [{ expect: { screen: "never" } }]),
    ...at("piped", [], [ready], { terminal: false }),
    ...at("stdout", [], [ready], { expect: { stdout: "size" } }),
  });
  const { results, ran } = await measure(repo);
  expect(Object.values(results).map(({ name, problem }) => [name, problem])).toEqual([
    ["early", 'exited with status 0, and did not show "never" at step 1'],
    ["flood", undefined],
    ["interrupt", undefined],
    ["keys", undefined],
    ["marker", undefined],
    ["modes", undefined],
    ["piped", 'was not run: `keys` and `screen` need `"terminal": true`'],
    ["stdout", expect.stringContaining("`screen` for `stdout`")],
  ]);
  expect(results.early.output).toBe(`The screen:\n${"line\n".repeat(22)}last`);
  expect(ran).toEqual(["raw", "data", "save", "cooked"]);
});

test("at its time limit, a scenario shows the screen as it was drawn", async () => {
  const steps = [{ expect: { screen: "never" } }];
  const repo = project({
    "src/cli.js": TOOL,
    ...scenario("stuck", { terminal: true, args: ["draw"], steps, timeoutSeconds: 4 }),
  });
  expect((await measure(repo)).results.stuck).toMatchObject({
    problem: 'did not show "never" at step 1, and was stopped at its time limit of 4 s',
    output: "The screen:\nright\n\n    place",
  });
});
