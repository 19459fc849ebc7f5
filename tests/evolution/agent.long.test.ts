// Driven only through the command lines of examples/agent and of fitness-gate.
import { beforeAll, expect, test } from "vitest";
import { createAgentRepository } from "../../examples/agent-repository.mjs";
import { cli, run, tempDir } from "../support/index.js";

let agent;
const gate = (...args) => cli(agent.dir, args);
const json = async (...args) => (await gate(...args, "--format", "json")).json;
const chat = async (input) =>
  (await run(process.execPath, ["dist/cli.js", "chat"], { cwd: agent.dir, input })).stdout;

beforeAll(() => {
  agent = createAgentRepository(tempDir());
  agent.must("node_modules/.bin/tsc", []);
});

test("three like chats give a skill, which the agent uses once a person has signed it", async () => {
  await chat("What is the price of bread?\nHow much is coffee?\n");
  expect((await gate("patterns")).stdout).toContain("No pattern in 2 tasks");
  await chat("The price of apples, please\n");
  const name = "look-up-commerce-price";
  expect((await json("patterns")).tasks).toMatchObject([{ count: 3, chain: ["price"], skill: name }]);
  expect((await json("skill", "list")).skills).toMatchObject([
    { name, state: "proposed", verdict: "approve", score: 100 },
  ]);

  const question = "price check: coffee\n";
  expect(await chat(question)).toBe("agent: I can tell you what we sell, and what it costs.\n");
  const unasked = await gate("skill", "enable", name, "--key", agent.key);
  expect(unasked).toMatchObject({ status: 2, stderr: expect.stringContaining("Nothing was signed") });

  const enabled = await gate("skill", "enable", name, "--key", agent.key, "--yes");
  expect(enabled.stdout).toMatch(/\| 1\. Call the `price` tool[^]*enabled \(signed by owner@example.com\)/);
  expect(await chat(`${question}What do you sell?\n`)).toMatch(
    /^agent: coffee costs \$11.50. \[skill: look-up-commerce-price\]\nagent: We sell [^[]*$/,
  );

  await gate("skill", "disable", name);
  expect(await chat(question)).not.toContain("skill");
});

test("three refusals and a fix give a lesson, which the fourth refusal shows", async () => {
  const script = (number, line) => ({ [`scripts/setup-${number}.sh`]: `#!/bin/sh\n${line}\n` });
  const refusal = async (number) => {
    agent.git("checkout", "--quiet", "-B", "work", "main");
    agent.edit(script(number, `sudo mkdir /srv/shop-${number}`));
    agent.commit(`Prepare folder ${number}`);
    const result = await gate("check", "--only", "patch");
    expect(result.stdout).toMatch(/^dangerous-pattern \(/m);
    return result.stdout;
  };
  for (const number of [1, 2, 3]) expect(await refusal(number)).not.toContain("Lesson");
  expect((await gate("lessons")).stdout).toContain("No lesson yet");

  agent.edit(script(3, "mkdir -p data/shop"));
  agent.commit("Do without root");
  expect((await gate("land", "work", "--reason", "Keep the folder in the project")).status).toBe(0);

  const lesson = /Refused 3 times for dangerous-pattern, until \w+ landed: "Keep the folder in the project"/;
  expect(await refusal(4)).toMatch(new RegExp(`Lesson: ${lesson.source}, which changed scripts/setup-3.sh`));
  for (const format of ["agent", "markdown"]) {
    expect((await gate("check", "--only", "patch", "--format", format)).stdout).toMatch(lesson);
  }
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", stop_hook_active: false });
  expect((await cli(agent.dir, ["hook", "stop", "--only", "patch"], { input })).json.reason).toMatch(lesson);
  expect((await gate("lessons", "folder", "dangerous")).stdout).toMatch(lesson);
  expect((await json("lessons", "folder", "weather")).lessons).toEqual([]);
});
