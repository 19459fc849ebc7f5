import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nameOf } from "../../packages/cli/src/command.js";
import { COMMANDS } from "../../packages/cli/src/commands/index.js";
import { cli, ROOT, tempDir } from "../support/index.js";

test("--help groups every command by who uses it, and a command's help names its options", async () => {
  const [all, one] = await Promise.all([cli(ROOT, ["--help"]), cli(ROOT, ["check", "--help"])]);
  expect([all.status, one.status]).toEqual([0, 0]);
  for (const command of COMMANDS) expect(all.stdout).toMatch(new RegExp(`^  ${nameOf(command)} `, "m"));
  expect(all.stdout).toMatch(/^For the person who signs:\n(  .*\n)*  approve /m);
  expect(all.stdout.split("\n").filter((line) => line.length > 100)).toEqual([]);
  expect(one.stdout).toContain("--worktree");
});

test("--version is the package's", async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(await cli(ROOT, ["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test("no compiled code is kept in the temporary directory or the repository", async () => {
  const [TMPDIR, cwd] = [tempDir(), tempDir()];
  expect((await cli(cwd, ["explain"], { env: { TMPDIR } })).status).toBe(0);
  expect([readdirSync(TMPDIR), readdirSync(cwd)]).toEqual([[], []]);
});

test("options may stand before the command", async () => {
  expect((await cli(ROOT, ["--format", "json", "explain", "waived"])).status).toBe(0);
});

test("no output can pose as a CI runner's command", async () => {
  const { stdout, stderr } = await cli(ROOT, ["check", "--cwd", "x\n ::error::forged ##[error]forged"]);
  expect(stdout + stderr).toContain("forged");
  expect(stdout + stderr).not.toMatch(/^\s*::|##\[/m);
});
