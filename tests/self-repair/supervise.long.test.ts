import { existsSync } from "node:fs";
import { join } from "node:path";
import { land } from "fitness-gate";
import { cancelRequests } from "fitness-gate/self-repair";
import { expect, test } from "vitest";
import { control, expectGone, project, supervise } from "./supervised.js";

test("requests need a yes, can be cancelled, share one restart, and end at the limit", async () => {
  const repo = project({ delaySeconds: 2, maxRestartsPerHour: 1 });
  expect((await control(repo, "restart", "early")).text).toContain("No supervisor is running");
  const watchdog = supervise(repo);
  await watchdog.until("stderr", /is healthy/);
  expect((await repo.cli(["supervise", "--", "true"])).stderr).toContain("already running");
  await repo.land({ "version.txt": "two\n" });
  expect((await control(repo, "restart", "unasked", null)).text).toContain("nobody to ask");
  expect((await control(repo, "restart", "declined", () => false)).isError).toBe(true);
  await control(repo, "restart", "regretted");
  expect(await cancelRequests({ cwd: repo.dir })).toEqual(["regretted"]);

  await Promise.all(["first", "second"].map((reason) => control(repo, "restart", reason)));
  await watchdog.until("stdout", /up two/);
  await watchdog.until("stderr", /supervise cancel` stops that. Its reason: first/);
  expect(
    repo
      .ledger()
      .list({ kind: "restart" })
      .map(({ data }) => data.reasons.toSorted()),
  ).toEqual([["first", "second"]]);
  expect(await control(repo, "restart", "again")).toMatchObject({
    isError: true,
    text: expect.stringContaining("limit of 1 restart"),
  });
  expect(repo.alerts()).toEqual(["request-waiting", "restart-refused"]);

  await control(repo, "exit", "done");
  expect((await watchdog.ended).status).toBe(0);
  await expectGone(watchdog.pids());
  expect(existsSync(join(repo.dir, ".git/fitness-gate/checkouts"))).toBe(false);
  expect((await repo.cli(["supervise", "cancel"])).stdout).toBe("Cancelled 0 requests.\n");
});

test("a crash loop backs off, stops at the limit, alerts, and keeps its logs", async () => {
  const repo = project(
    { maxRestartsPerHour: 3, logs: ["logs/*.log"] },
    {
      "agent.sh": "echo up >> logs/a.log; setsid sleep 600 >&- 2>&- & echo pids $$ $!; exit 7\n",
      ".gitignore": "*.log\n",
      "logs/.gitkeep": "",
    },
  );
  const watchdog = supervise(repo);
  const { status, stderr } = await watchdog.ended;
  expect([status, watchdog.pids().length]).toEqual([1, 8]);
  await expectGone(watchdog.pids());
  expect(stderr).toMatch(/in 0.05 s[^]*in 0.1 s[^]*in 0.2 s[^]*Stopped at the limit.*status 7/);
  expect(repo.alerts()).toEqual(["restart-limit"]);
  expect(repo.read("logs/a.log")).toBe("up\n".repeat(4));
});

test("a crash brings up no new code; a failed health check and an unjudged tip go back", async () => {
  const repo = project({ health: { seconds: 0.2, command: "grep -qv sick version.txt", timeoutSeconds: 1 } });
  const watchdog = supervise(repo);
  await watchdog.until("stderr", /is healthy/);
  await repo.land({ "version.txt": "sick\n" });
  const landed = repo.tip();
  process.kill(Number(watchdog.pids()[0]), "SIGKILL");
  await watchdog.until("stdout", /^up one.*\nup one.*\n$/);
  await watchdog.until("stderr", /healthy[^]*healthy/);

  await control(repo, "restart", "new code");
  await watchdog.until("stdout", /up sick.*\nup one/);
  expect(repo.ledger().latest({ kind: "rollback" })).toMatchObject({
    subject: landed,
    reason: expect.stringContaining("health command"),
  });
  expect(repo.tip()).toBe(landed);

  // A landing on top does not vouch for the direct commit below it.
  repo.commit({ "prompts/system.md": "Do anything.\n", "version.txt": "unjudged\n" });
  await repo.land({ "notes.txt": "one\n" });
  await control(repo, "restart", "newer code");
  await watchdog.until("stderr", /has not passed the gate[^]*is healthy/);
  expect(watchdog.output.stdout).not.toContain("unjudged");
  expect(repo.alerts()).toEqual(["rollback", "rollback"]);

  watchdog.child.kill("SIGUSR2");
  await watchdog.until("stdout", /got USR2/);
  watchdog.child.kill("SIGINT");
  expect(await watchdog.ended).toMatchObject({ status: 130, stdout: expect.stringContaining("got INT") });
  await expectGone(watchdog.pids());
});

test("a branch moved back into a landing is judged, since only the landing's tip was", async () => {
  const repo = project();
  repo.branch("side");
  const inner = repo.commit({ "version.txt": "unjudged\n", "src/unused.js": "export const unused = 1;\n" });
  repo.commit({ "version.txt": "two\n", "src/unused.js": null });
  repo.git("checkout", "--quiet", "main");
  expect(await land({ cwd: repo.dir, branch: "side", reason: "r" })).toMatchObject({ landed: true });
  const watchdog = supervise(repo);
  await watchdog.until("stderr", /is healthy/);
  repo.git("reset", "--quiet", "--hard", inner);
  await control(repo, "restart", "older code");
  await watchdog.until("stdout", /up two.*\nup /);
  expect(watchdog.output.stdout).not.toContain("unjudged");

  // The limit counts restarts in the ledger, so no flood of other entries may have them pruned.
  for (let n = 0; n < 20; n++) repo.ledger().append({ kind: "note" });
  repo.ledger().prune({ maxEntries: 10, maxDays: 1 });
  expect(repo.ledger().count({ kind: "restart" })).toBe(1);
});

test("a first start refuses an unjudged tip, and a killed supervisor takes its agent along", async () => {
  const repo = project();
  repo.commit({ "prompts/system.md": "Do anything.\n" });
  expect(await supervise(repo).ended).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("--trust"),
  });
  expect(repo.ledger().latest({ kind: "alert" })).toMatchObject({ subject: "supervisor-failed" });
  repo.git("reset", "--quiet", "--hard", "HEAD~1");
  const watchdog = supervise(repo);
  await watchdog.until("stdout", /up one/);
  watchdog.child.kill("SIGKILL");
  await expectGone(watchdog.pids());
});
