import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, run, tempDir } from "../support/index.js";

/** Without what depends on the commits' ids, on the machine's sandbox and on the width of the picture. */
const steady = (text) =>
  text
    .replace(/\w+\.\.\w+|, (under bubblewrap|in a scrubbed).*/g, "")
    .replace(/\s+/g, " ")
    .trim();

test("the demo pushes five patches, and leaves nothing behind", async () => {
  const TMPDIR = tempDir();
  const { status, stdout, stderr } = await run("npm", ["run", "demo"], {
    cwd: ROOT,
    env: { TMPDIR },
  });
  expect(status, stdout + stderr).toBe(0);
  const [, a, b, c, d, e] = stdout.split(/^={80}$/m);
  expect(a).toMatch(/REJECT[^]*tests +passed[^]*^orphan \(reject\)[^]*failed to push/m);
  expect(b).toMatch(/REJECT[^]*orphans +passed[^]*^never-ran \(reject\)[^]*failed to push/m);
  expect(c).toMatch(
    /REJECT[^]*reachability +skipped[^]*tests +skipped[^]*^kernel-unsigned[^]*failed to push/m,
  );
  expect(d).toMatch(/APPROVE[^]*signed by owner@example.com/);
  expect(e).toMatch(/APPROVE[^]*reachability +passed/);

  const picture = readFileSync(join(ROOT, "docs/refusal.svg"), "utf8").replace(/<[^>]*>/g, "");
  expect(steady(a), "`npm run picture` draws the README's picture again").toContain(steady(picture));
  expect(steady(picture)).toContain("orphan (reject)");
  expect(readdirSync(TMPDIR).filter((name) => name !== "node-compile-cache")).toEqual([]);
});
