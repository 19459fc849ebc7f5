import { join } from "node:path";
import { runGate } from "fitness-gate";
import Database from "libsql";
import { expect, test } from "vitest";
import { Ledger } from "#ledger";
import { governedRepo } from "../support/index.js";

const SECRET = ["gh", "p_", "a1B2".repeat(9)].join("");
const project = (policy = {}) =>
  governedRepo({ "src/cli.js": "console.log(1);\n" }, { entries: ["src/cli.js"], ...policy });

test("a verdict is masked, listed, shown, exported and verified", async () => {
  const repo = project();
  expect((await repo.cli(["log"])).stdout).toBe("The ledger is empty.\n");
  const head = repo.commit({ "notes.txt": "one\n" });
  const leak = () => [{ message: `found ${SECRET}`, evidence: { deep: { PassWord: "plain" } } }];
  const report = await runGate({ cwd: repo.dir, checks: [leak], actor: "bot", reason: "why\u001b[2J\nnot" });
  expect(report.findings).toMatchObject([
    { message: "found [masked]", evidence: { deep: { PassWord: "[masked]" } } },
  ]);
  await runGate({ cwd: repo.dir });

  const listed = await repo.cli(["log", "--kind", "verdict", "--status", "reject", "--since", "1h"]);
  expect(listed.stdout).toMatch(
    /^#1 .* verdict +reject +\w{12} +\d+ ms +bot +why\\u001b\[2J\\nnot \[leak\]\n$/,
  );
  const mine = await repo.cli([
    "log",
    "--subject",
    head.slice(0, 8),
    "--actor",
    "agent@",
    "--format",
    "json",
  ]);
  expect(mine.json.entries.map(({ id }) => id)).toEqual([2]);
  expect((await repo.cli(["log", "show", "2", "--format", "json"])).json).toMatchObject({
    status: "approve",
    data: { head },
  });
  const exported = (await repo.cli(["log", "export"])).stdout;
  const [first, second] = exported
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(second.previous).toBe(first.hash);
  expect(exported).not.toContain(SECRET);
  expect((await repo.cli(["log", "verify", "--anchor", first.hash])).status).toBe(0);
  expect((await repo.cli(["log", "verify", "--anchor", "f".repeat(64)])).status).toBe(1);

  new Database(join(repo.dir, ".git/fitness-gate/ledger.db")).exec(
    "DROP TRIGGER no_update; UPDATE entries SET status = 'approve'",
  );
  expect(await repo.cli(["log", "verify"])).toMatchObject({
    status: 1,
    stdout: "The chain is broken. Entry 1 was altered.\n",
  });
});

test("the policy's retention applies as verdicts are added", async () => {
  const repo = project({ ledger: { maxEntries: 10 } });
  repo.commit({ "notes.txt": "one\n" });
  const ledger = new Ledger(join(repo.dir, ".git/fitness-gate"));
  for (let n = 0; n < 30; n++) ledger.append({ kind: "note" });
  await runGate({ cwd: repo.dir });
  expect(ledger.count()).toBeLessThanOrEqual(10);
  expect(ledger.verify().ok).toBe(true);
});

test("a ledger that cannot be written is a notice for a check, and stops a landing", async () => {
  const repo = project();
  repo.commit({ "notes.txt": "one\n" });
  repo.write({ ".git/fitness-gate/ledger.db": "damaged ".repeat(100) });
  expect(await runGate({ cwd: repo.dir })).toMatchObject({
    verdict: "approve",
    notices: [expect.stringContaining("not recorded")],
  });
  expect((await repo.cli(["land", "work", "--reason", "r"])).status).toBe(2);
  expect(repo.git("rev-parse", "main")).not.toBe(repo.git("rev-parse", "work"));
});
