import { runGate } from "#fitness-gate";
import { governedRepo } from "../support/index.js";

export const AGENT = `export const price = (item) => ({ apple: 1, pear: 2, plum: 3, fig: 4 })[item];\n`;
export const WORSE = AGENT.replace("pear: 2", "pear: -100");

export const JUDGE = `import { readFileSync } from "node:fs";
import { price } from "../src/agent.js";
import { grade } from "./grade.js";
const wanted = JSON.parse(readFileSync(process.env.FITNESS_GATE_CASES ?? "evals/cases.json", "utf8"));
const cases = Object.entries(wanted).map(([item, it]) => [item, { accuracy: grade(price(item), it) }]);
const accuracy = cases.filter(([, it]) => it.accuracy).length / cases.length;
console.log(JSON.stringify({ accuracy, cases: Object.fromEntries(cases) }));
`;

export const CASES = { apple: 1, pear: 2, plum: 3, fig: 4 };
export const MANIFEST = { type: "module", bin: { shop: "src/main.js" } };
export const FITNESS = { command: "node evals/run.js", metrics: { accuracy: { better: "higher" } } };

export const policyWith = (fitness, rest = {}) => ({
  ".fitness-gate/policy.json": { version: 1, fitness: { ...FITNESS, ...fitness }, ...rest },
});

export const shop = (fitness = {}, files = {}, policy = {}) =>
  governedRepo(
    {
      "package.json": MANIFEST,
      "src/main.js": `import { price } from "./agent.js";\nconsole.log(price(process.argv[2]));\n`,
      "src/agent.js": AGENT,
      "evals/run.js": JUDGE,
      "evals/grade.js": "export const grade = (got, wanted) => got === wanted;\n",
      "evals/cases.json": CASES,
      ...files,
    },
    { fitness: { ...FITNESS, ...fitness }, ...policy },
  );

let branches = 0;

/** Judges one commit on top of main. `check` is the fitness check's line, and `runs` the trees that it scored. */
export async function judge(repo, files, { signed = false, ...options } = {}) {
  repo.branch(`patch-${++branches}`, "main");
  repo.commit(files, { key: signed ? repo.key : undefined });
  const runs = [];
  const onProgress = ({ message }) => runs.push(...(/^scoring (\w+)/.exec(message)?.slice(1) ?? []));
  const report = await runGate({ cwd: repo.dir, only: ["kernel", "fitness"], onProgress, ...options });
  return { ...report, runs, check: report.checks.find(({ name }) => name === "fitness") };
}
