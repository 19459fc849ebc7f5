import { existsSync } from "node:fs";
import { join } from "node:path";
import { land, revert, runGate } from "fitness-gate";
import { expect, test } from "vitest";
import { blocking, makeKey, tempDir } from "../support/index.js";
import { landingRepo } from "./support.js";

const POLICY = ".fitness-gate/policy.json";
const landIn = (repo, branch) => land({ cwd: repo.dir, branch, reason: "needed" });

function setUpstream(repo, commit) {
  repo.git("remote", "add", "origin", tempDir());
  repo.git("update-ref", "refs/remotes/origin/main", commit);
  repo.git("branch", "--set-upstream-to", "origin/main", "main");
}

test("a key that the upstream has revoked lands nothing on a local branch that lags", async () => {
  const repo = landingRepo({ kernel: ["notes.txt"] });
  repo.branch("theirs");
  setUpstream(repo, repo.commit({ ".fitness-gate/allowed_signers": makeKey().line }, { key: repo.key }));
  repo.branch("a", "main");
  repo.commit({ "notes.txt": "two\n" }, { key: repo.key });
  expect(await landIn(repo, "a")).toMatchObject({
    landed: false,
    findings: [{ fix: expect.stringMatching(/pull/i) }],
  });
});

test("an unjudged policy on the local branch raises no alert", async () => {
  const marker = join(tempDir(), "ran");
  const repo = landingRepo();
  setUpstream(repo, "main");
  repo.propose("a", { "a.txt": "a\n" });
  await landIn(repo, "a");
  const limits = { landing: { maxPerHour: 1 }, alerts: { command: `touch ${marker}` } };
  repo.commit({ [POLICY]: { version: 1, ...limits } });
  repo.propose("b", { "b.txt": "b\n" });
  const landing = await landIn(repo, "b");
  expect(existsSync(marker)).toBe(false);
  expect(blocking(landing)).toEqual([`kernel-unsigned ${POLICY}`]);
});

test("the alert's command does not run the checked-out patch's script", async () => {
  const marker = join(tempDir(), "ran");
  const policy = { kernel: ["alert.sh"], landing: { maxPerHour: 1 }, alerts: { command: "sh alert.sh" } };
  const repo = landingRepo(policy, { "alert.sh": "true\n" });
  repo.propose("a", { "a.txt": "a\n" });
  await landIn(repo, "a");
  repo.branch("b");
  repo.commit({ "alert.sh": `touch ${marker}\n` });
  expect(blocking(await landIn(repo, "b"))).toEqual(["landing-limit"]);
  expect(existsSync(marker)).toBe(false);
});

test("a policy that awaits approval prunes no history", async () => {
  const repo = landingRepo();
  const ledger = repo.ledger();
  for (let count = 0; count < 40; count++) ledger.append({ kind: "call", data: {} });
  repo.branch("a");
  repo.commit({ [POLICY]: { version: 1, entries: ["src/cli.js"], ledger: { maxEntries: 10 } } });
  const { stdout } = await repo.cli(["approve", "--key", repo.key.file]);
  expect(stdout).toContain("Kernel changes");
  expect(ledger.list({ kind: "call" })).toHaveLength(40);
});

test("a kernel landing that is not pushed yet can be reverted, and both pass against the upstream", async () => {
  const repo = landingRepo({ kernel: ["notes.txt"] });
  setUpstream(repo, "main");
  repo.branch("a");
  const head = repo.commit({ "notes.txt": "two\n" }, { key: repo.key });
  await landIn(repo, "a");
  await revert({ cwd: repo.dir, reason: "undo" });
  repo.git("checkout", "--quiet", `revert-${head.slice(0, 12)}`);
  await repo.cli(["approve", "--key", repo.key.file, "--yes"]);
  expect(await landIn(repo, "HEAD")).toMatchObject({ landed: true });
  expect((await runGate({ cwd: repo.dir, head: "main" })).verdict).toBe("approve");
});

test("an approved review does not clear the reject that the same file later becomes", async () => {
  const repo = landingRepo();
  repo.branch("a");
  repo.commit({ "skills/tidy/run.sh": "#!/bin/sh\nsudo true\n" });
  await repo.cli(["approve", "--key", repo.key.file, "--yes"]);
  expect((await runGate({ cwd: repo.dir })).verdict).toBe("approve");
  repo.commit({ "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up.\n---\n\nRun run.sh.\n" });
  expect(blocking(await landIn(repo, "a"))).toEqual(["dangerous-pattern skills/tidy/run.sh"]);
});
