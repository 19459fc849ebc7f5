import { chmodSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { land } from "fitness-gate";
import { expect, test } from "vitest";
import { lockHolder } from "#ledger";
import { BIN, must, start, tempDir, writeFiles } from "../support/index.js";
import { landingRepo } from "./support.js";

/** Every tip that main has had since `first` was judged on the tip before it, and recorded once. */
function expectConsistent(repo, first) {
  const ledger = repo.ledger();
  const landings = ledger.list({ kind: "landing" });
  const tips = repo.git("reflog", "--format=%H", "main").split("\n").reverse();
  expect(landings.map(({ subject }) => subject)).toEqual(tips.slice(tips.indexOf(first) + 1));
  for (const [at, { subject, ref }] of landings.entries()) {
    const base = landings[at - 1]?.subject ?? first;
    expect(ledger.get(ref)).toMatchObject({
      status: "approve",
      data: { head: subject, base, partial: false },
    });
  }
  expect(ledger.verify().ok).toBe(true);
  expect(repo.git("status", "--porcelain")).toBe("");
}

test("twenty landings race, and some are killed at random points", { timeout: 240_000 }, async () => {
  const repo = landingRepo();
  const first = repo.tip();
  const names = Array.from({ length: 20 }, (_, at) => `b${at}`);
  for (const name of names) repo.propose(name, { [`${name}.txt`]: `${name}\n` });
  const runs = names.map((name) =>
    start(process.execPath, [BIN, "land", name, "--reason", name], { cwd: repo.dir, detached: true }),
  );
  const stateDir = join(repo.dir, ".git/fitness-gate");
  // A kill counts when it meets the holder of the lock, so each delay starts when a new one has it.
  const seen = new Set();
  const waiting = () => runs.map(({ child }) => child).filter((it) => it.exitCode === null && !seen.has(it));
  for (const delay of fc.sample(fc.nat({ max: 1000 }), { seed: 6, numRuns: 8, unbiased: true })) {
    let victim;
    while (!victim && waiting().length > 0) {
      await sleep(20);
      const pid = lockHolder(stateDir, "landing")?.pid;
      victim = waiting().find((child) => child.pid === pid);
    }
    seen.add(victim);
    await sleep(delay % 300);
    // Every other kill takes the whole process group.
    if (victim?.exitCode === null) process.kill(victim.pid * (delay % 2 ? 1 : -1), "SIGKILL");
  }
  const results = await Promise.all(runs.map(({ ended }) => ended));
  expect(results.some(({ signal }) => signal === "SIGKILL")).toBe(true);
  expect(results.filter(({ signal, status }) => !signal && status !== 0)).toEqual([]);
  for (const branch of names.filter((_, at) => results[at].signal))
    expect((await land({ cwd: repo.dir, branch, reason: "again" })).verdict).toBe("approve");
  expectConsistent(repo, first);
  expect(repo.ledger().count({ kind: "landing" })).toBe(20);
});

test.each([
  ["before the branch moves", "update-ref", ""],
  ["with the branch locked", "update-ref", "touch .git/refs/heads/main.lock"],
  ["after the branch moves", "update-ref", '"$git" "$@"'],
  ["half-way through the checkout", "--no-recurse-submodules [0-9a-f]", "echo a > a.txt; rm notes.txt"],
  ["after the checkout", "--no-recurse-submodules [0-9a-f]", '"$git" "$@"'],
])("a landing killed %s is finished by the next", async (_, moment, lastAct) => {
  const repo = landingRepo();
  const first = repo.tip();
  repo.propose("a", { "a.txt": "a\n", "notes.txt": "two\n", "z.txt": "z\n" });
  repo.propose("b", { "b.txt": "b\n" });
  const tools = writeFiles(tempDir(), {
    git: `#!/bin/sh\ngit=${must("which", ["git"])}\ncase "$*" in *${moment.replace(" ", "\\ ")}*) ${lastAct || ":"}; kill -9 $PPID; exit 1;; esac\nexec "$git" "$@"\n`,
  });
  chmodSync(join(tools, "git"), 0o755);
  const killed = await repo.cli(["land", "a", "--reason", "a"], {
    env: { PATH: `${tools}:${process.env.PATH}` },
  });
  expect(killed.signal).toBe("SIGKILL");
  expect(await land({ cwd: repo.dir, branch: "b", reason: "b" })).toMatchObject({ landed: true });
  expectConsistent(repo, first);
});
