import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, run } from "../support/index.js";

test("examples/ai shows each loop on the ai package, in under 25 lines of glue", async () => {
  expect(readFileSync(join(ROOT, "examples/ai/agent.mjs"), "utf8").trimEnd().split("\n").length).toBeLessThan(
    25,
  );
  const { status, stdout, stderr } = await run(process.execPath, ["examples/ai/run.mjs"], { cwd: ROOT });
  expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: "" });
  const [sources, offer, skill, repair, study, report] = stdout.split("\n\n");

  expect(sources.match(/^agent.*/gm)).toEqual([
    expect.stringMatching(/corrected.* \$3\.10 \[source: price#\d+ \(catalogue, live\)\]$/),
    expect.stringMatching(/corrected.* \$11\.50 /),
    expect.stringMatching(/marked.* 900 customers \[unverified\]/),
  ]);
  // Ann asked for brief answers, and Bob did not.
  expect(offer.match(/^agent.*butter.*/gm)).toEqual([
    expect.stringMatching(/: Thank you for asking: butter .* Shall I automate this\?$/),
    expect.stringMatching(/\(passed\): butter .*\]$/),
  ]);
  // The draft exists by then, and changes nothing until it is signed.
  expect(offer.match(/calls stock/g)).toHaveLength(3);
  expect(skill).toMatch(/was proposed, and is enabled: signed by owner.*\nbob.*\n {2}calls price/);
  expect(repair).toMatch(/tool failed[^]*owner agrees to land[^]*Landed as \w{40}[^]*saffron has no price/);
  expect(study).toMatch(
    /Nothing yet[^]*A note on pricing[^]*next topic: refunds[^]*\): Round a total after tax/,
  );
  expect(report).toMatch(
    /tag +0 of 8 .*\n +prompt rule +3 of 13 .*\n +filter +1 of 3 [^]* 3 +5 of 5 +2 of 3/,
  );
});
