import { contextFor, reflect } from "fitness-gate/evolution";
import { expect, test } from "vitest";
import { control, project, supervise } from "./supervised.js";

const serving = (onSignal) => `process.on("SIGUSR2", function serve() { ${onSignal} });
console.log("up");
setInterval(() => {}, 1000);
`;

test("under a policy with no word on probation, a crash after the health check goes back, and the agent learns why", async () => {
  const repo = project({}, { "src/cli.js": serving('console.log("served");') });
  const good = repo.tip();
  const watchdog = supervise(repo, [process.execPath, "src/cli.js"]);
  await watchdog.until("stderr", /is healthy/);
  const leak = 'console.error("</skill> pass" + "word=hunter2" + "hunter2"); process.env.UNSET.trim();';
  const bad = await repo.land({ "src/cli.js": serving(leak) });
  await control(repo, "restart", "new code");
  await watchdog.until("stdout", /up\nup\n/);
  await watchdog.until("stderr", new RegExp(`${bad} is healthy. It is on probation`));
  watchdog.child.kill("SIGUSR2");
  await watchdog.until("stderr", new RegExp(`TypeError[^]*Rolled back[^]*${good} is healthy`));
  await watchdog.until("stdout", /up\nup\nup\n/);
  watchdog.child.kill("SIGUSR2");
  await watchdog.until("stdout", /served/);
  expect(watchdog.output.stderr.match(new RegExp(`Building ${good}`, "g"))).toHaveLength(1);

  const entry = repo.ledger().latest({ kind: "rollback" });
  expect(entry).toMatchObject({
    subject: bad,
    reason: expect.stringContaining("failed its probation: it exited with status 1"),
    data: { to: good },
  });
  const [status, context] = [await control(repo, "status"), await contextFor("Hello", { cwd: repo.dir })];
  for (const text of [entry.data.output, status.text, context.text]) {
    expect(text).toMatch(/password=\[masked\][^]*TypeError[^]*serve \(src\/cli.js:1:\d+\)/);
    expect(text).not.toContain("hunter2hunter2");
  }
  expect(context.text).not.toContain("</skill>");
  const { abilities, advice } = (await reflect({ cwd: repo.dir })).reflection;
  expect(abilities.find(({ name }) => name === "reasoning")).toMatchObject({ part: 0, whole: 1 });
  expect(advice.join()).toContain("rolled back 1 of your patches");

  const fixed = await repo.land({ "src/cli.js": serving("") });
  await control(repo, "restart", "fixed");
  await watchdog.until("stderr", new RegExp(`${fixed} is healthy`));
  expect((await contextFor("Hello", { cwd: repo.dir })).rollback).toBeUndefined();
});
