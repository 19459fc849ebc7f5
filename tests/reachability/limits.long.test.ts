import { randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { BIN, start, tempDir } from "../support/index.js";
import { CONFINEMENTS, judge, leftovers, measure, processesWith, project, scenario } from "./support.js";

const CLI = `
import { execSync, spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
const [how, token] = process.argv.slice(2);
const linger = (options) => spawn("sh", ["-c", "sleep 600; : " + token], { detached: true, ...options }).unref();
console.log("started");
if (how === "hang") { linger({ stdio: "ignore" }); setInterval(Date.now, 1000); }
if (how === "flood") { const more = () => process.stdout.write("x".repeat(1 << 20), more); more(); }
if (how === "crash") throw new Error("out of cheese");
if (how === "kill") execSync("kill -s KILL " + process.pid);
if (how === "daemon") linger({ stdio: "ignore" });
if (how === "bare-daemon") spawn("env", ["-i", "setsid", "sh", "-c", "sleep 600; : " + token], { stdio: "inherit" }).unref();
if (how === "busy") for (;;);
if (how === "flaky" && !existsSync(token)) { writeFileSync(token, ""); process.exit(1); }`;

const doing = (how, token, fields) =>
  scenario(how, { args: [how, token], expect: { stdout: "started" }, ...fields });

describe.each(CONFINEMENTS)("with confinement %s", (confinement) => {
  test("a hang, a flood, a crash and a daemon each fail by name, and leave nothing", async () => {
    const token = randomUUID();
    const repo = project({
      "src/cli.js": CLI,
      ...doing("hang", token, { timeoutSeconds: 1 }),
      ...Object.assign(
        {},
        ...["flood", "crash", "kill", "daemon", "bare-daemon"].map((how) => doing(how, token)),
      ),
      ...scenario("killed-as-expected", { args: ["kill"], expect: { exitCode: 137, stdout: "started" } }),
      ...scenario("cleared", { command: "cleared", expect: { stdout: "started" } }),
    });
    const commands = { cli: "node src/cli.js", cleared: `env -i ${process.execPath} src/cli.js` };
    const { results } = await measure(repo, {
      commands,
      runner: { confinement },
      scenarios: { parallel: 4 },
    });
    expect(results).toMatchObject({
      hang: { problem: "was stopped at its time limit of 1 s", timedOut: true },
      flood: { problem: expect.stringContaining("scenarioOutput limit of 16777216 bytes") },
      crash: { problem: "exited with status 1", output: expect.stringContaining("out of cheese") },
      kill: { problem: "exited with status 137 (signal 9)" },
      daemon: { problem: expect.stringMatching(/^left a process running.*sleep 600/) },
      "bare-daemon": { problem: expect.stringMatching(/^left a process running.*sleep 600/) },
      "killed-as-expected": {
        problem: expect.stringContaining("src/cli.js in a process that wrote no coverage"),
      },
      cleared: { problem: expect.stringContaining("wrote no coverage") },
    });
    expect(results.flood.output.length).toBeLessThan(5000);
    expect([...processesWith(token), ...leftovers()]).toEqual([]);
  });

  test.each(["SIGINT", "SIGKILL"])("%s to the gate leaves no process", async (signal) => {
    const token = randomUUID();
    // Without bubblewrap, a killed gate can take only the process group with it.
    const how = signal === "SIGKILL" && confinement === "off" ? "busy" : "hang";
    const repo = project({ "src/cli.js": CLI, ...doing(how, token) }, { runner: { confinement } });
    repo.commit({ "src/data.json": "1" });
    const env = signal === "SIGKILL" ? { TMPDIR: tempDir() } : {};
    const gate = start(process.execPath, [BIN, "check", "--only", "reachability"], { cwd: repo.dir, env });
    const program = how === "busy" ? `cli.js\0busy\0${token}` : `sleep 600; : ${token}`;
    await vi.waitFor(() => expect(processesWith(program)).not.toEqual([]), { timeout: 60_000 });
    gate.child.kill(signal);
    const { status } = await gate.ended;
    if (signal === "SIGKILL")
      return vi.waitFor(() => expect(processesWith(token)).toEqual([]), { timeout: 10_000 });
    expect([status, ...processesWith(token), ...leftovers()]).toEqual([130]);
  });
});

test("Ctrl-C lets the probe of bubblewrap finish, and leaves nothing", async () => {
  const bin = tempDir();
  const probe = `#!/bin/sh\n: >"${bin}/began"; until [ -e "${bin}/go" ]; do /bin/sleep 0.05; done; : >"${bin}/ended"\n`;
  writeFileSync(join(bin, "bwrap"), probe, { mode: 0o755 });
  const repo = project({ "src/cli.js": CLI, ...doing("fine", "") });
  const env = { PATH: `${bin}:${process.env.PATH}` };
  const gate = start(process.execPath, [BIN, "reach"], { cwd: repo.dir, env, detached: true });
  await vi.waitFor(() => expect(existsSync(join(bin, "began"))).toBe(true), { timeout: 60_000 });
  process.kill(-Number(gate.child.pid), "SIGINT");
  writeFileSync(join(bin, "go"), "");
  expect([(await gate.ended).status, existsSync(join(bin, "ended")), ...leftovers()]).toEqual([130, true]);
});

test("a server with a blocked event loop fails, rather than showing that nothing ran", async () => {
  const token = randomUUID();
  const cli = 'console.log("started"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);';
  const repo = project({ "src/cli.js": cli, ...doing("blocked", token, { server: { ready: "started" } }) });
  expect((await measure(repo)).results.blocked.problem).toBe("did not stop on SIGTERM, and was killed");
  expect(processesWith(token)).toEqual([]);
});

test("a scenario that passes the second time is flaky, and blocks nothing", async () => {
  const marker = join(tempDir(), "failed-once");
  const repo = project({ "src/cli.js": CLI, ...doing("fine", "") }, { runner: { confinement: "off" } });
  repo.commit(doing("flaky", marker));
  const report = await judge(repo);
  expect(report).toMatchObject({
    verdict: "approve",
    findings: [{ rule: "scenario-flaky", severity: "note" }],
  });
  expect(existsSync(marker)).toBe(true);
});

test("a build that hangs is stopped at its limit", async () => {
  const token = randomUUID();
  const repo = project({ "src/cli.js": CLI, ...doing("fine", "") });
  const options = { build: `sleep 600; : ${token}`, runner: { timeoutSeconds: 0.5 } };
  await expect(measure(repo, options)).rejects.toThrow("was stopped at its time limit of 0.5 s");
  expect([...processesWith(token), ...leftovers()]).toEqual([]);
});
