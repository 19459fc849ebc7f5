import { expect, test } from "vitest";
import { ROOT, run } from "../support/index.js";

test("examples/harness is refused twice, fixes its patch, and lands", async () => {
  const { status, stdout, stderr } = await run(process.execPath, ["examples/harness/run.mjs"], { cwd: ROOT });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/Try 1[^]*orphan[^]*Try 2[^]*never-ran[^]*Try 3[^]*Landed as [0-9a-f]{40}/);
});
