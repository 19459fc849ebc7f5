import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { spawn } from "@lydell/node-pty";
import { answerRequest, createSelfRepair, listRequests } from "fitness-gate/self-repair";
import Database from "libsql";
import { expect, test, vi } from "vitest";
import { BIN, tempDir } from "../support/index.js";
import { control, project, supervise } from "./supervised.js";

/** It ends with the status in status.txt when it gets SIGUSR2. */
const FILES = {
  "agent.sh": `trap 'exit $(cat status.txt)' USR2
sleep 600 &
echo "up $(cat version.txt)" > /dev/stdout
while :; do wait; done
`,
  "status.txt": "1\n",
};

const rollbacks = (repo) =>
  repo
    .ledger()
    .list({ kind: "rollback" })
    .map(({ subject, data }) => [subject, data.to]);

/** A running supervisor, whose first commit an earlier one has left as good. */
async function started(settings, policy?) {
  const repo = project(settings, FILES, policy);
  const first = repo.tip();
  repo.ledger().append({ kind: "healthy", subject: first, durable: true });
  const running = { repo, first, watchdog: supervise(repo) };
  let read = 0;
  /** Waits for the next line of the supervisor that holds the text. */
  running.next = async (text) => {
    await running.watchdog.until("stderr", new RegExp(`^[^]{${read}}[^]*${text}`));
    read = running.watchdog.output.stderr.indexOf(text, read) + text.length;
  };
  running.deploy = async (files) => {
    const commit = await repo.land(files);
    await control(repo, "restart", "new code");
    await running.next(`${commit} is healthy`);
    return commit;
  };
  running.reboot = async () => {
    running.watchdog.child.kill("SIGKILL");
    await running.watchdog.ended;
    [running.watchdog, read] = [supervise(repo), 0];
  };
  running.end = () => running.watchdog.child.kill("SIGUSR2");
  await running.next(`${first} is healthy`);
  return running;
}

test("probation outlasts the supervisor, and a tip that was replaced during it is not the good one", async () => {
  const { repo, first, next, deploy, reboot, end } = await started({});
  await deploy({ "version.txt": "two\n" });
  const third = await deploy({ "version.txt": "three\n" });
  await reboot();
  await next(`${third} is healthy. It is on probation`);
  end();
  await next(`${first} is healthy`);
  expect(rollbacks(repo)).toEqual([[third, first]]);
});

test("a crash does not wait for the build of the next tip, whose restart is still served", async () => {
  const hold = join(tempDir(), "hold");
  const build = `while [ -e ${hold} ]; do sleep 0.1; done`;
  const { repo, first, next, deploy, end } = await started({}, { build, runner: { confinement: "off" } });
  const second = await deploy({ "version.txt": "two\n" });
  const third = await repo.land({ "version.txt": "three\n" });
  writeFileSync(hold, "");
  await control(repo, "restart", "newer code");
  await next(`Building ${third}`);
  end();
  await next(`${first} is healthy`);
  rmSync(hold);
  await next(`${third} is healthy`);
  expect(rollbacks(repo)).toEqual([[second, first]]);
});

test("a commit that passed its probation is restarted, and given up at the limit; its fallback has its own restarts", async () => {
  const { repo, first, next, deploy, end, watchdog } = await started({
    probationSeconds: 0.3,
    maxRestartsPerHour: 1,
  });
  const second = await deploy({ "version.txt": "two\n" });
  await next(`${second} has passed its probation`);
  for (const commit of [second, first, first]) {
    end();
    await next(`${commit} is healthy`);
  }
  end();
  expect(await watchdog.ended).toMatchObject({
    status: 1,
    stdout: "up one\nup two\nup two\nup one\nup one\n",
  });
  expect(rollbacks(repo)).toEqual([[second, first]]);
  expect(repo.alerts()).toEqual(["rollback", "restart-limit"]);
});

test("health that fails during probation goes back", async () => {
  const sick = join(tempDir(), "sick");
  const health = {
    seconds: 0.2,
    command: `! cmp -s version.txt ${sick}`,
    intervalSeconds: 0.1,
    timeoutSeconds: 1,
  };
  const { repo, first, next, deploy } = await started({ health });
  const second = await deploy({ "version.txt": "two\n" });
  writeFileSync(sick, "two\n");
  await next("failed its probation: its health command");
  await next(`${first} is healthy`);
  expect(repo.ledger().latest({ kind: "rollback" })).toMatchObject({
    subject: second,
    data: { output: "up two" },
  });
});

test("status 0 during probation is the agent's way to finish", async () => {
  const { repo, deploy, end, watchdog } = await started({});
  await deploy({ "status.txt": "0\n" });
  end();
  expect([(await watchdog.ended).status, rollbacks(repo)]).toEqual([0, []]);
});

test("but a service, which has a health probe, must stay up", async () => {
  const { repo, first, next, deploy, end } = await started({ health: { seconds: 0.2, command: "true" } });
  const second = await deploy({ "status.txt": "0\n" });
  end();
  await next(`${first} is healthy`);
  expect(rollbacks(repo)).toEqual([[second, first]]);
});

test("a signed restart is used once, and starts the commit that was signed for and no later one", async () => {
  const { repo, next } = await started({ delaySeconds: 8 });
  const { call } = await createSelfRepair({ cwd: repo.dir });
  const approved = async () => {
    await call("self_control", { action: "restart", reason: "new code" });
    const { id } = (await listRequests({ cwd: repo.dir })).at(-1);
    await answerRequest({ cwd: repo.dir, id, answer: "approve", key: repo.key.file });
    return () => call("self_control", { action: "resume", request: id });
  };
  const stale = await approved();
  const second = await repo.land({ "version.txt": "two\n" });
  expect((await stale()).text).toContain("has moved since");

  const resume = await approved();
  const results = await Promise.all([resume(), resume()]);
  expect(results.filter(({ isError }) => isError).map(({ text }) => text)).toEqual([
    expect.stringContaining("already used"),
  ]);
  await repo.land({ "version.txt": "three\n" });
  await next(`${second} is healthy`);

  // As the tool would after an older ledger was put back.
  repo.ledger().append(repo.ledger().latest({ kind: "request", status: "pending" }));
  await next("was served before");
  expect(repo.ledger().count({ kind: "restart" })).toBe(1);
});

test("at a terminal the agent keeps it, and its errors are still read", async () => {
  const repo = project(
    {},
    { "agent.sh": "[ -t 0 ] && [ -t 1 ] && [ -p /dev/stderr ] && echo drawn && echo told >&2\n" },
  );
  const terminal = spawn(process.execPath, [BIN, "supervise", "--", "sh", "agent.sh"], {
    cwd: repo.dir,
    env: process.env,
  });
  let screen = "";
  terminal.onData((text) => (screen += text));
  expect(await new Promise((done) => terminal.onExit(done))).toMatchObject({ exitCode: 0 });
  await vi.waitFor(() => expect(screen).toMatch(/drawn\r\ntold/));
});

test("the agent goes on when nobody reads the supervisor's output", async () => {
  const repo = project({}, { "agent.sh": "head -c 3000000 /dev/zero && echo survived >&2\n" });
  const watchdog = supervise(repo);
  watchdog.child.stdout.destroy();
  expect(await watchdog.ended).toMatchObject({ status: 0, stderr: expect.stringContaining("survived") });
});

test("no output is lost when the agent ends", async () => {
  const { stdout } = await supervise(project({}, { "agent.sh": "seq 300000\n" })).ended;
  expect(stdout.trimEnd().split("\n")).toHaveLength(300_000);
});

test("a good commit that crashes does not wait for the build of the next tip", async () => {
  const hold = join(tempDir(), "hold");
  const build = `while [ -e ${hold} ]; do sleep 0.1; done`;
  const { repo, first, next, end } = await started({}, { build, runner: { confinement: "off" } });
  const second = await repo.land({ "version.txt": "two\n" });
  writeFileSync(hold, "");
  await control(repo, "restart", "new code");
  await next(`Building ${second}`);
  end();
  await next(`${first} is healthy`);
  rmSync(hold);
  await next(`${second} is healthy`);
});

test("a good checkout that the failed commit removed is built again", async () => {
  const { repo, first, next, deploy, end } = await started({});
  await deploy({ "version.txt": "two\n" });
  rmSync(join(repo.dir, ".git/fitness-gate/checkouts", first), { recursive: true });
  end();
  await next(`${first} is healthy`);
});

test("a restart that cannot be prepared leaves the agent running", async () => {
  const { repo, next, deploy, watchdog } = await started({});
  const tip = repo.git("rev-parse", "main");
  repo.git("update-ref", "-d", "refs/heads/main");
  repo.ledger().append({ kind: "request", subject: "restart", status: "pending", data: { dueAt: 0 } });
  await next("Restarts and exits cannot be served");
  repo.git("update-ref", "refs/heads/main", tip);
  await deploy({ "version.txt": "two\n" });
  await watchdog.until("stdout", /^up one\nup two\n$/);
});

test("a rollback needs no ledger", async () => {
  const { repo, first, next, deploy, end } = await started({});
  await deploy({ "version.txt": "two\n" });
  new Database(join(repo.dir, ".git/fitness-gate/ledger.db")).exec("DROP TABLE entries");
  end();
  await next(`${first} is healthy`);
  end();
  await next(`${first} is healthy`);
  expect(repo.alerts()).toEqual(expect.arrayContaining(["rollback"]));
});
