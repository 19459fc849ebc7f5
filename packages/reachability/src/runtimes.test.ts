import { expect, test } from "vitest";
import { snapshotOf } from "../../../tests/support/in-memory.js";
import { assertMeasurable } from "./runtimes.js";

const tree = snapshotOf({
  "package.json": JSON.stringify({ scripts: { start: "cd src && qjs cli.js", plain: "env -i node cli.js" } }),
  "bin/app": "#!/usr/bin/env -S llrt --flag\n",
  "bin/plain": "#!/usr/bin/env node\n",
  "run.sh": "set -e\nexec bin/app\n",
});

test.each([
  ["npm start", "starts qjs, which the gate cannot measure"],
  ["./bin/app --help", "starts llrt, which the gate cannot measure"],
  ["sh run.sh", "starts llrt, which the gate cannot measure"],
  ["electron .", "starts electron, which the gate cannot measure"],
  ["env -i bun cli.ts", "starts bun, which left no record"],
])("%s %s", async (line, cause) => {
  await expect(assertMeasurable(line, tree)).rejects.toThrow(cause);
});

test.each(["npm run plain", "bin/plain | grep a", "tsx cli.ts", "echo hello"])(
  "%s is left to fail",
  async (line) => {
    await expect(assertMeasurable(line, tree)).resolves.toBeUndefined();
  },
);
