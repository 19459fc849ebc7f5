import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { acquireLock, Ledger, lockHolder, raiseAlert } from "#ledger";
import { ROOT, start, tempDir } from "../support/index.js";

test("a lock has one holder, within a process too", async () => {
  const directory = tempDir();
  const first = await acquireLock(directory, "a");
  expect(await acquireLock(directory, "a")).toBeUndefined();
  expect(await acquireLock(directory, "b")).toBeDefined();
  const waiting = acquireLock(directory, "a", { waitMs: 10_000 });
  first.release();
  expect(await waiting).toBeDefined();
});

test("a killed process holds no lock", async () => {
  const directory = tempDir();
  const script = `import { acquireLock } from "#ledger";
    await acquireLock(process.argv[1], "a");
    setInterval(() => gc(), 10);
    setTimeout(() => console.log("held"), 100);`;
  const holder = start(process.execPath, ["--expose-gc", "--input-type=module", "-e", script, directory], {
    cwd: ROOT,
  });
  try {
    await vi.waitUntil(() => holder.output.stdout, { timeout: 20_000 });
    expect(lockHolder(directory, "a").pid).toBe(holder.child.pid);
    expect(await acquireLock(directory, "a")).toBeUndefined();
  } finally {
    holder.child.kill("SIGKILL");
    await holder.ended;
  }
  expect(lockHolder(directory, "a")).toBeUndefined();
  expect(await acquireLock(directory, "a")).toBeDefined();
});

test("an alert reaches the command and the webhook as masked data", async () => {
  const directory = tempDir();
  const posted = [];
  const server = createServer(async (request, response) => {
    posted.push(await json(request));
    response.end();
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const targets = {
    command: `cat > ${directory}/alert.json`,
    webhook: `http://127.0.0.1:${server.address().port}/`,
  };
  const alert = { event: "test", message: "$(exit 1)", details: { password: "plain" } };
  expect(await raiseAlert({ stateDir: directory }, targets, alert)).toEqual([]);
  server.close();
  expect(posted).toMatchObject([{ ...alert, details: { password: "[masked]" } }]);
  expect(JSON.parse(readFileSync(join(directory, "alert.json"), "utf8"))).toEqual(posted[0]);
});

test("a target that fails is reported and recorded, not thrown", async () => {
  const directory = tempDir();
  const failures = await raiseAlert(
    { stateDir: directory },
    { command: "exit 3", webhook: "$NO_SUCH_URL" },
    { event: "e", message: "m" },
  );
  expect(failures).toEqual([
    "The alert command failed: exit status 3",
    "The alert webhook failed: $NO_SUCH_URL is not set",
  ]);
  expect(new Ledger(directory).list()).toMatchObject([{ kind: "alert", subject: "e", data: { failures } }]);
});
