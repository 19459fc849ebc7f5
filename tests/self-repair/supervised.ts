import { readFileSync } from "node:fs";
import { join } from "node:path";
import { land } from "fitness-gate";
import { createSelfRepair } from "fitness-gate/self-repair";
import { expect, onTestFinished, vi } from "vitest";
import { BIN, run, start, tempDir } from "../support/index.js";
import { agentRepo } from "./support.js";

const AGENT = `trap 'echo got USR2' USR2
trap 'echo got INT; exit 0' INT
sleep 600 &
echo "up $(cat version.txt) pids $$ $!"
while :; do wait; done
`;
const QUICK = { delaySeconds: 0, backoffSeconds: 0.05, stopSeconds: 0.3, health: { seconds: 0.2 } };

export function project(settings = {}, files = {}, policy = {}) {
  const alerts = join(tempDir(), "alerts");
  const repo = agentRepo(
    { ...QUICK, ...settings },
    { "agent.sh": AGENT, "version.txt": "one\n", ...files },
    { alerts: { command: `cat >> ${alerts}` }, ...policy },
  );
  return {
    ...repo,
    alerts: () =>
      readFileSync(alerts, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).event),
    async land(changes) {
      repo.git("checkout", "--quiet", "-B", "work", "main");
      repo.commit(changes);
      repo.git("checkout", "--quiet", "main");
      expect(await land({ cwd: repo.dir, branch: "work", reason: "r" })).toMatchObject({ landed: true });
      return repo.tip();
    },
  };
}

export function supervise(repo, command = ["sh", "agent.sh"]) {
  const running = start(process.execPath, [BIN, "supervise", "--", ...command], { cwd: repo.dir });
  onTestFinished(() => void running.child.kill("SIGKILL"));
  const until = (stream, pattern) =>
    vi.waitFor(() => expect(running.output[stream]).toMatch(pattern), { timeout: 60_000 });
  const pids = () =>
    [...running.output.stdout.matchAll(/pids (\d+) (\d+)/g)].flatMap((match) => match.slice(1));
  return { ...running, until, pids };
}

export async function expectGone(pids) {
  const living = async () =>
    (await run("ps", ["-o", "stat=", "-p", pids.join(",")])).stdout.replace(/Z.*|\s/g, "");
  await vi.waitFor(async () => expect(await living()).toBe(""), { timeout: 10_000 });
}

export const control = async (repo, action, reason, confirm = () => true) =>
  (await createSelfRepair({ cwd: repo.dir })).call("self_control", { action, reason }, { confirm });
