import { expect, test } from "vitest";
import { ROOT, run } from "../support/index.js";

test("examples/fitness refuses a signed prompt that scores lower, and lands a better one", async () => {
  const { status, stdout, stderr } = await run(process.execPath, ["examples/fitness/run.mjs"], { cwd: ROOT });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const [worse, better, reflection] = stdout.split("\n\n");
  expect(worse).toMatch(/fitness-regressed.*0.8 -> 0.6.*invoice[^]*signed by owner[^]*Not landed/);
  expect(better).toMatch(/APPROVE[^]*0.8 -> 1[^]*Landed as [0-9a-f]{40}/);
  expect(reflection).toMatch(/accuracy +higher +1 +0.8 +1 +▁█/);
});
