import { expect, test } from "vitest";
import { snapshotOf } from "../../../tests/support/in-memory.js";
import { assertMeasurable, assertOptionsKept } from "./runtimes.js";

const tree = snapshotOf({
  "package.json": JSON.stringify({
    scripts: {
      start: "cd src && qjs cli.js",
      plain: "env -i node cli.js",
      small: "bun a.ts && BUN_OPTIONS=--smol bun b.ts",
    },
  }),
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

test.each([
  ["bun run small", "BUN_OPTIONS"],
  ["export BUN_OPTIONS=--smol; bun a.ts", "BUN_OPTIONS"],
  ["env DENO_V8_FLAGS=--jitless deno run a.ts", "DENO_V8_FLAGS"],
])("%s would hide a process", async (line, name) => {
  await expect(assertOptionsKept(line, tree)).rejects.toThrow(`replaces ${name}`);
});

test.each([
  'BUN_OPTIONS="$BUN_OPTIONS --smol" bun a.ts',
  "DENO_V8_FLAGS=${DENO_V8_FLAGS},--jitless deno run a.ts",
])("%s hides none", async (line) => {
  await expect(assertOptionsKept(line, tree)).resolves.toBeUndefined();
});
