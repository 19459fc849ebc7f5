import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { must, ROOT, run, tempDir } from "../support/index.js";
import { env, INSTALL } from "../support/installed.js";
import { mergeGroupOn } from "./support.js";

const END_OF_STEP = "--- end of step ---";

/** Each block of commands, with the lines that the page shows as its output. */
const STEPS = [
  ...readFileSync(join(ROOT, "docs/tutorial.md"), "utf8").matchAll(
    /^```sh\n([^]*?)^```\n(?:\n```text\n([^]*?)\n```)?/gm,
  ),
].map(([, commands, shown]) => ({ commands, shown: shown?.split("\n") ?? [] }));

test("the tutorial's commands do what it says, and its workflow judges a patch", INSTALL, async () => {
  const script = STEPS.map(({ commands }) => commands.replace(/^(.*) # refused$/gm, "if $1; then exit 1; fi"))
    .map((commands) => `${commands}echo "${END_OF_STEP}"\n`)
    .join("");
  const { status, stdout } = await run("sh", ["-ec", `exec 2>&1\n${script}pwd`], { cwd: ROOT, env });
  expect(status, stdout).toBe(0);
  const outputs = stdout.split(END_OF_STEP);
  expect(outputs[0]).toContain("HELLO");
  expect(STEPS.flatMap(({ shown }) => shown)).toContain("never-ran (reject)");
  for (const [index, { shown }] of STEPS.entries())
    for (const line of shown) expect(outputs[index]).toContain(line);

  const cwd = tempDir();
  must("git", ["clone", "--quiet", join(outputs.at(-1).trim(), "../remote.git"), cwd]);
  const workflow = parse(readFileSync(join(cwd, ".github/workflows/fitness-gate.yml"), "utf8"));
  const step = workflow.jobs["fitness-gate"].steps.at(-1);
  const author = ["-c", "user.name=Agent", "-c", "user.email=agent@example.com"];
  must("git", ["rm", "--quiet", "prompts/system.md"], { cwd });
  must("git", [...author, "commit", "--quiet", "-m", "Drop the prompt"], { cwd });
  const job = await run("bash", ["-ec", step.run], { cwd, env: { ...env, ...mergeGroupOn(cwd, step) } });
  expect([job.status, job.stdout]).toEqual([1, expect.stringMatching(/^::error .*kernel-unsigned/m)]);
});
