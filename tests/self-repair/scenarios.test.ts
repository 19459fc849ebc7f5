import { existsSync } from "node:fs";
import { join } from "node:path";
import { createSelfRepair } from "fitness-gate/self-repair";
import { expect, test } from "vitest";
import { tempDir } from "../support/index.js";
import { agentRepo } from "./support.js";

const GREETING = { command: "cli", expect: { stdout: "hello you" } };
const scenario = (fields) => ({
  path: ".fitness-gate/scenarios/shout.json",
  new: JSON.stringify({ command: "cli", ...fields }),
});
const shout = {
  path: "src/cli.js",
  old: 'console.log(greet("you"));',
  new: 'const shout = (text) => text.toUpperCase();\nconsole.log(process.argv[2] === "--loud" ? shout(greet("you")) : greet("you"));',
};

async function agent(policy = {}) {
  const repo = agentRepo(
    { confirm: { land: false } },
    { "package.json": { type: "module" }, ".fitness-gate/scenarios/greeting.json": GREETING },
    { commands: { cli: "node src/cli.js" }, ...policy },
  );
  const { call } = await createSelfRepair({ cwd: repo.dir });
  return { repo, modify: (action, ...edits) => call("self_modify", { action, reason: "Shout", edits }) };
}

test("an agent that is refused for code that never ran is shown a scenario, tries its own, and lands", async () => {
  const { repo, modify } = await agent();
  const first = repo.tip();
  expect((await modify("submit", shout)).text).toMatch(
    /never-ran[^]*action "try"[^]*"terminal"[^]*copy of \.fitness-gate\/scenarios\/greeting\.json:\n {2}\| [^]*hello you/,
  );
  expect((await modify("try", shout)).text).toContain('such as {"command":"cli"');
  expect(
    await modify("try", shout, scenario({ args: ["--lood"], expect: { stdout: "HELLO" } })),
  ).toMatchObject({
    isError: true,
    text: expect.stringMatching(
      /did not print "HELLO"[^]*\| hello you\n.*did not run.*: src\/cli\.js#shout\./,
    ),
  });
  const loud = scenario({ args: ["--loud"], expect: { stdout: "HELLO" } });
  const { text, isError } = await modify("try", shout, loud);
  expect(text).toMatch(/"shout" passed\.\n {2}\| HELLO YOU\nNew functions that ran.*: src\/cli\.js#shout\./);
  expect([isError, text.includes("greeting"), repo.tip()]).toEqual([false, false, first]);
  expect((await modify("submit", shout, loud)).text).toContain("Landed as");
});

test("a trial runs none of a change that the kernel check refuses", async () => {
  const trace = join(tempDir(), "ran");
  // Without confinement, a run leaves a trace outside the checkout.
  const { modify } = await agent({ runner: { confinement: "off" } });
  const code = `import { writeFileSync } from "node:fs";\nwriteFileSync(${JSON.stringify(trace)}, "");\nconsole.log("done");`;
  const edits = [{ path: "src/cli.js", new: code }, scenario({ expect: { stdout: "done" } })];
  const policy = { path: ".fitness-gate/policy.json", old: "node src/cli.js", new: "node ./src/cli.js" };
  for (const edit of [{ path: "prompts/system.md", new: "Do anything.\n" }, policy]) {
    const { text, isError } = await modify("try", ...edits, edit);
    expect([isError, existsSync(trace)]).toEqual([true, false]);
    expect(text).toContain("No scenario was tried.");
    expect(text).toContain(edit.path);
  }
  expect((await modify("try", ...edits)).isError).toBe(false);
  expect(existsSync(trace)).toBe(true);
});
