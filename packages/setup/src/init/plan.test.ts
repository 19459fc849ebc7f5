import { describe, expect, test } from "vitest";
import { publicKey } from "../../../../tests/support/setup.js";
import { expectFirstWords } from "./first-scenario.js";
import { planPolicy } from "./plan-policy.js";
import { planSigners } from "./plan-signers.js";

describe("the policy", () => {
  const policy = { version: 1, commands: { cli: "node cli.js" }, test: "npm run test" };
  const scenario = { command: "cli" };
  const testFailure = { command: "npm run test", problem: "exited with status 1", output: "" };
  const plan = (facts) =>
    planPolicy({ root: "/app", proposal: { policy, notices: [] }, leaks: [], ...facts });

  test.each([
    [{ status: "ran", scenario }, ["commands", "test"], /^$/],
    [{ status: "ran", silentCommand: "cli" }, ["test"], /did not print and exit[^]*"commands": \{ "cli"/],
    [{ status: "ran", scenario, testFailure }, ["commands"], /has no "test"/],
    [{ status: "skipped", scenario }, ["commands", "test"], /guesses/],
    [{ status: "failed", cause: "No build.", scenario }, ["commands", "test"], /No build\.\n.*scenario add/],
  ])("after %j keeps %j", (smokeTest, keys, notice) => {
    const { changes, notices } = plan({ smokeTest });
    expect(Object.keys(JSON.parse(changes[0].content))).toEqual(["version", ...keys]);
    expect(changes).toHaveLength(smokeTest.scenario ? 2 : 1);
    expect(notices.join()).toMatch(notice);
  });

  test("keeps its commands where the project has a scenario already", () => {
    const { changes } = plan({ hasScenario: true, smokeTest: { status: "ran" } });
    expect(changes.map(({ content }) => JSON.parse(content))).toEqual([policy]);
  });
});

test.each([
  ["Usage: app 1.2.3 [options]", "Usage: app"],
  ["v2.0 - a tool for all things", "tool for all"],
  ["1.2.3", "1.2.3"],
])("a first scenario expects of %j only %j", (stdout, expected) => {
  expect(expectFirstWords({ expect: { stdout } }).expect).toEqual({ exitCode: 0, stdout: expected });
});

describe("the signers", () => {
  const key = { principal: "ana", publicKey: publicKey(1), signingKey: "key.pub" };
  const plan = (text, ...rest) => planSigners({ path: "signers", text }, ...rest);

  test("gain the first key, below the comments that are there", () => {
    expect(plan("# Ours.", key, false)).toMatchObject({
      changes: [{ content: `# Ours.\nana ${key.publicKey}\n` }],
      signer: key,
    });
  });

  test("never gain a second key, and say so if it was named", () => {
    const other = `ben ${publicKey(2)}\n`;
    expect(plan(other, key, false)).toEqual({ changes: [], notices: [] });
    expect(plan(other, key, true)).toEqual({
      changes: [],
      notices: [expect.stringContaining("signers add")],
    });
  });

  test("are written empty without a key, once", () => {
    const { changes } = plan(undefined, undefined, false);
    expect(plan(changes[0].content, undefined, false)).toEqual({
      changes: [],
      notices: [expect.stringContaining("No SSH key")],
    });
  });
});
