import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT, run } from "../support/index.js";

test(
  "examples/self-repair finds its bug, lands the fix, is rolled back, reverts, and lands a fix that was approved from a shell",
  { timeout: 600_000 },
  async () => {
    const { status, stdout, stderr } = await run(process.execPath, ["examples/self-repair/run.mjs"], {
      cwd: ROOT,
    });
    expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: "" });
    const story = [
      /price error in \d+ ms, input "saffron": TypeError/,
      /logs\/agent\.log:\d+: .*parsePrice/,
      /src\/tools\/price\.ts:\d+: function parsePrice/,
      /orphan.*priced\.ts/,
      /Landed as/,
      /Restarting: Bring up the fixed price tool/,
      /saffron has no price today/,
      /is healthy. It is on probation/,
      /Rolled back from .* failed its probation: it exited with status 1/,
      /> TypeError: .*trim.*\n +> +at .*dist\/serve\.js:\d+/,
      /\(rolled back\) Sign answers/,
      /Landed as/,
      /It waits as request/,
      /\$ fitness-gate supervise/,
      /is approved by owner@example.com/,
      /Landed as/,
      /saffron has no price today[^]*\(the shop\)/,
      /git log --oneline main\n\w+ Sign answers, also .*\n\w+ Revert .*\n\w+ Sign answers with .*\n\w+ Say so when/,
    ];
    let rest = stdout;
    for (const step of story) {
      expect(rest).toMatch(step);
      rest = rest.slice(rest.search(step) + 1);
    }
    expect(stdout).not.toContain("unsourced");
  },
);

test.skipIf(spawnSync("systemd-analyze", ["--version"]).error)("systemd accepts the unit", async () => {
  const unit = "hooks/systemd/fitness-gate-supervise.service";
  const { status, stderr } = await run("systemd-analyze", ["verify", unit], { cwd: ROOT });
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain("fitness-gate-supervise");
});
