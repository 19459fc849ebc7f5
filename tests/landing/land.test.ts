import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { land, revert } from "fitness-gate";
import { describe, expect, test } from "vitest";
import { blocking, repoAt, tempDir } from "../support/index.js";
import { landingRepo, noBadFile } from "./support.js";

const landIn = (repo, branch, options = {}) => land({ cwd: repo.dir, branch, reason: "needed", ...options });

test("the command lands, records who and why, and reverts", async () => {
  const repo = landingRepo();
  const start = repo.tip();
  const head = repo.propose("a", { "a.txt": "a\n" });
  const landed = await repo.cli(["land", "a", "--reason", "add a", "--format", "json"]);
  expect(landed).toMatchObject({ status: 0 });
  expect(landed.json).toMatchObject({ verdict: "approve", landed: true, commit: head });
  expect([repo.tip(), repo.read("a.txt"), repo.git("status", "--porcelain")]).toEqual([head, "a\n", ""]);
  expect(repo.ledger().list()).toMatchObject([
    { kind: "verdict", status: "approve", data: { head, base: start } },
    { kind: "landing", subject: head, ref: 1, reason: "add a", actor: "Agent <agent@example.com>" },
  ]);
  const reverted = await repo.cli(["revert", "--reason", "not needed"]);
  expect(reverted.stdout).toContain(`Landed: the protected branch is at ${repo.tip()}`);
  expect([repo.git("diff", start, "main"), repo.git("status", "--porcelain")]).toEqual(["", ""]);
});

test("behind the tip, the judged merge commit lands", async () => {
  const repo = landingRepo();
  const head = repo.propose("a", { "a.txt": "a\n" });
  const base = repo.commit({ "b.txt": "b\n" });
  const landing = await landIn(repo, "a");
  expect(repo.git("log", "-1", "--format=%H %T %P", "main")).toBe(
    `${landing.head} ${landing.tree} ${base} ${head}`,
  );
  expect(await landIn(repo, "a")).toMatchObject({ verdict: "approve", landed: false });
});

test("a branch that moves during the judgement is judged again", async () => {
  const repo = landingRepo();
  repo.propose("a", { "a.txt": "a\n" });
  const bases = [];
  const intrude = ({ base }) => {
    if (bases.push(base) === 1) repo.commit({ "b.txt": "b\n" });
    return [];
  };
  expect(await landIn(repo, "a", { checks: [intrude] })).toMatchObject({ landed: true, base: bases[1] });
  expect(new Set(bases).size).toBe(2);
  expect(repo.read("a.txt") + repo.read("b.txt")).toBe("a\nb\n");
});

test("a conflict, a refusal and bad input move nothing, and a repeat is named", async () => {
  const repo = landingRepo();
  repo.propose("clash", { "notes.txt": "two\n" });
  repo.propose("bad", { "bad.txt": "x\n" });
  const tip = repo.commit({ "notes.txt": "three\n" });
  expect(blocking(await landIn(repo, "clash"))).toEqual(["merge-conflict notes.txt"]);
  const refuse = () => landIn(repo, "bad", { checks: [noBadFile] });
  expect(await refuse()).toMatchObject({ verdict: "reject", landed: false, notices: [] });
  expect((await refuse()).notices).toEqual([expect.stringContaining("already refused on this base")]);
  expect((await landIn(repo, "bad", { reason: " " })).findings[0].message).toContain("needs a reason");
  expect((await landIn(repo, "--all")).findings[0].message).toContain("Unknown revision");
  expect(repo.tip()).toBe(tip);
  expect(await landIn(repo, "bad")).toMatchObject({ landed: true, notices: [] });
});

test("the hourly limit refuses, and alerts once", async () => {
  const alerts = join(tempDir(), "alerts");
  const repo = landingRepo({ landing: { maxPerHour: 1 }, alerts: { command: `cat >> ${alerts}` } });
  repo.propose("a", { "a.txt": "a\n" });
  repo.propose("b", { "b.txt": "b\n" });
  await landIn(repo, "a");
  expect(blocking(await landIn(repo, "b"))).toEqual(["landing-limit"]);
  expect(blocking(await landIn(repo, "b"))).toEqual(["landing-limit"]);
  expect(JSON.parse(readFileSync(alerts, "utf8")).event).toBe("landing-limit");
});

test("a commit made directly on the local branch is judged against its upstream first", async () => {
  const repo = landingRepo();
  repo.git("remote", "add", "origin", tempDir());
  repo.git("update-ref", "refs/remotes/origin/main", "main");
  repo.git("branch", "--set-upstream-to", "origin/main");
  repo.commit({ "bad.txt": "x\n" });
  repo.propose("a", { "a.txt": "a\n" });
  expect(await landIn(repo, "a", { checks: [noBadFile] })).toMatchObject({
    verdict: "reject",
    landed: false,
  });
  repo.git("update-ref", "refs/remotes/origin/main", repo.propose("theirs", { "b.txt": "b\n" }));
  expect(await landIn(repo, "a")).toMatchObject({
    landed: true,
    notices: [expect.stringContaining("lacks commits")],
  });
});

describe("a checked-out protected branch", () => {
  test("keeps staged, unstaged and untracked work, in a linked worktree too", async () => {
    const repo = landingRepo();
    repo.propose("a", { "a.txt": "a\n" });
    repo.git("checkout", "--quiet", "work");
    const linked = repoAt(join(tempDir(), "linked"));
    repo.git("worktree", "add", "--quiet", linked.dir, "main");
    linked.write({ "notes.txt": "edited\n", "staged.txt": "s\n", "new.txt": "n\n" });
    linked.git("add", "staged.txt");
    const before = linked.git("status", "--porcelain");
    expect(await landIn(repo, "a")).toMatchObject({ landed: true });
    expect([linked.git("status", "--porcelain"), linked.read("a.txt")]).toEqual([before, "a\n"]);
    expect(existsSync(join(repo.dir, "a.txt"))).toBe(false);
  });

  test.each([
    ["an edit", "notes.txt", "notes.txt"],
    ["an untracked file", "a.txt", "a.txt"],
    ["an ignored file", "local.cfg", "local.cfg"],
    ["an ignored file where a directory must go", "local.cfg/a.txt", "local.cfg"],
  ])("refuses to overwrite %s", async (_, theirs, mine) => {
    const repo = landingRepo();
    repo.propose("a", { [theirs]: "theirs\n" });
    repo.write({ ".git/info/exclude": "local.cfg\n", [mine]: "mine\n" });
    const tip = repo.tip();
    const landing = await landIn(repo, "a");
    expect(landing).toMatchObject({ verdict: "error", landed: false });
    expect(landing.findings[0].message).toContain(mine);
    expect([repo.tip(), repo.read(mine)]).toEqual([tip, "mine\n"]);
  });

  test("runs no hook and no filter from the tree, and signs nothing", async () => {
    const marker = join(tempDir(), "ran");
    const script = `#!/bin/sh\ntouch ${marker}\ncat\n`;
    const hooks = ["reference-transaction", "post-index-change", "post-merge", "post-checkout"];
    const repo = landingRepo({}, Object.fromEntries(hooks.map((name) => [`hooks/${name}`, script])));
    for (const name of hooks) chmodSync(join(repo.dir, "hooks", name), 0o755);
    repo.propose("a", { "a.txt": "a\n" });
    repo.write({ ".git/info/attributes": "a.txt filter=own\n" });
    for (const name of hooks) chmodSync(join(repo.dir, "hooks", name), 0o755);
    repo.commit({ "b.txt": "b\n" });
    const settings = {
      "core.hooksPath": "hooks",
      "filter.own.smudge": "sh hooks/post-merge",
      "gpg.format": "ssh",
      "user.signingkey": repo.key.file,
      "commit.gpgsign": "true",
    };
    for (const setting of Object.entries(settings)) repo.git("config", ...setting);
    expect(await landIn(repo, "a")).toMatchObject({ landed: true });
    expect(existsSync(marker)).toBe(false);
    expect(repo.git("cat-file", "commit", "main")).not.toContain("gpgsig");
  });
});

describe("revert", () => {
  const revertIn = (repo, landing?) => revert({ cwd: repo.dir, landing, reason: "undo" });

  test("undoes an earlier landing alone, and only once", async () => {
    const repo = landingRepo();
    const head = repo.propose("a", { "a.txt": "a\n" });
    repo.propose("b", { "b.txt": "b\n" });
    await landIn(repo, "a");
    await landIn(repo, "b");
    expect(await revertIn(repo, head.slice(0, 10))).toMatchObject({ landed: true });
    expect(["a.txt", "b.txt"].map((name) => existsSync(join(repo.dir, name)))).toEqual([false, true]);
    expect(await revertIn(repo, "a")).toMatchObject({ verdict: "approve", landed: false });
    expect((await landIn(repo, "a")).findings).toMatchObject([
      { message: "a has landed before, and was reverted.", fix: expect.stringContaining(repo.tip()) },
    ]);
    await revertIn(repo, repo.tip());
    expect([repo.read("a.txt"), (await landIn(repo, "a")).verdict]).toEqual(["a\n", "approve"]);
  });

  test("leaves a conflict on a branch, and refuses what never landed", async () => {
    const repo = landingRepo();
    expect((await revertIn(repo)).findings[0].message).toBe("The ledger holds no landing.");
    const head = repo.propose("a", { "notes.txt": "two\n" });
    await landIn(repo, "a");
    repo.commit({ "notes.txt": "three\n" });
    expect(blocking(await revertIn(repo))).toEqual(["merge-conflict notes.txt"]);
    expect(repo.git("show", `revert-${head.slice(0, 12)}:notes.txt`)).toBe("one");
  });
});
