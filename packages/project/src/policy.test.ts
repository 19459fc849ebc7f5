import { expect, test } from "vitest";
import { readJudge } from "./policy.js";

const MANIFESTS = {
  "package.json": {
    scripts: {
      score: "npm run a:b",
      prescore: "sh evals/seed.sh",
      "a:b": "tsx evals/run.ts",
      start: "node src/main.js",
    },
  },
  "packages/evals/package.json": { scripts: { go: "node run.js" } },
};
const tree = {
  read: async (path) => MANIFESTS[path] && Buffer.from(JSON.stringify(MANIFESTS[path])),
  list: () => Object.keys(MANIFESTS),
};
const patternsOf = async (command) => (await readJudge({ command, files: [] }, tree)).patterns;
const filesOf = async (command) =>
  (await patternsOf(command)).filter((it) => !/[#{]|npmrc|yarnrc|bunfig/.test(it));

test.each([
  ["node evals/run.js", ["evals/run.js"]],
  ["./evals/run.sh < cases.txt > /tmp/out", ["evals/run.sh", "cases.txt"]],
  ["env A=1 npx tsx --import=./evals/setup.ts evals/run.ts", ["evals/setup.ts", "evals/run.ts"]],
  ["cd evals && node run.js . .. ../data/cases.json", ["evals/run.js", "data/cases.json"]],
  ["node 'my evals/run.js' $HOME/x /etc/y ../z", ["my evals/run.js", "my", "evals/run.js"]],
  [`node -e "import('./evals/run.js')"`, ["import(", "evals/run.js", ")"]],
  ["node_modules/.bin/vitest evals", ["evals", "vitest.config.*", "vite.config.*"]],
  ["npm run score", ["evals/seed.sh", "evals/run.ts"]],
  ["pnpm --filter @shop/evals go", ["packages/evals/run.js"]],
  ["cd packages/evals && yarn go", ["packages/evals/run.js"]],
])("%s", async (command, files) => {
  expect((await filesOf(command)).sort()).toEqual(files.sort());
});

test("a script is protected with the scripts that could be added around it, and no other", async () => {
  const patterns = await patternsOf("npm run score");
  expect(patterns).toEqual(
    expect.arrayContaining(["package.json#/scripts/posta:b", "package.json#/scripts/score", ".npmrc"]),
  );
  expect(patterns.join()).not.toContain("start");
});
