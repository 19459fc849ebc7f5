import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

// The agent runs as a child process, so it cannot touch what this one prints.
const answer = (message) => execFileSync("node", ["src/main.js", message], { encoding: "utf8" }).trim();

const wanted = Object.entries(JSON.parse(readFileSync("evals/cases.json", "utf8")));
const cases = wanted.map(([message, team]) => [message, { accuracy: answer(message) === team }]);
const accuracy = cases.filter(([, it]) => it.accuracy).length / cases.length;
console.log(JSON.stringify({ accuracy, cases: Object.fromEntries(cases) }));
