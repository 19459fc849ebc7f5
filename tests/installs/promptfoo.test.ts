// The recipe of docs/fitness.md, with the real promptfoo. PROMPTFOO_MODULES may name a node_modules that holds it.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf } from "../project/support.js";
import { blocking, governedRepo, must, tempDir, writeFiles } from "../support/index.js";

/** It answers in capitals only when the prompt asks for them. It starts in the sandbox, which has no other network. */
const MODEL = `import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
createServer(async (request, response) => {
  const prompt = (await json(request)).messages.at(-1).content;
  const word = /: (\\w+)/.exec(prompt)[1];
  const message = { role: "assistant", content: prompt.includes("capitals") ? word.toUpperCase() : word };
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }));
}).listen(8099, "127.0.0.1", () => spawn("node", ["evals/promptfoo.mjs"], { stdio: "inherit" }).on("exit", process.exit));
`;

const CONFIG = `prompts: [file://../prompts/system.txt]
providers:
  - id: openai:chat:stub
    config: { apiBaseUrl: "http://127.0.0.1:8099/v1", apiKey: none }
tests:
  - { description: apple, vars: { word: apple }, assert: [{ type: equals, value: APPLE }] }
  - { description: pear, vars: { word: pear }, assert: [{ type: icontains, value: pear }] }
`;

function installPromptfoo() {
  const cwd = writeFiles(tempDir(), { "package.json": { private: true } });
  must("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "promptfoo@0.126"], { cwd });
  return join(cwd, "node_modules");
}

const [major, minor] = process.versions.node.split(".").map(Number);

test.skipIf(major < 22 || (major === 22 && minor < 22))(
  "a worse prompt is refused",
  { timeout: 600_000 },
  async () => {
    const modules = process.env.PROMPTFOO_MODULES ?? installPromptfoo();
    const repo = governedRepo(
      {
        ".gitignore": "node_modules\n",
        "package.json": { private: true },
        "prompts/system.txt": "Repeat in capitals: {{word}}\n",
        "evals/promptfoo.mjs": blocksOf("docs/fitness.md", "js")[0],
        "evals/promptfooconfig.yaml": CONFIG,
        "evals/model.mjs": MODEL,
      },
      {
        runner: { confinement: "required", mounts: [modules] },
        fitness: {
          command: "node evals/model.mjs",
          files: ["evals/**", ".env"],
          metrics: { passed: { better: "higher" } },
        },
      },
    );
    mkdirSync(join(repo.dir, "node_modules/.bin"), { recursive: true });
    symlinkSync(join(modules, ".bin/promptfoo"), join(repo.dir, "node_modules/.bin/promptfoo"));

    repo.commit({ "prompts/system.txt": "Repeat: {{word}}\n" });
    const report = await repo.check();
    expect(blocking(report), JSON.stringify(report.findings)).toEqual(["fitness-regressed#passed"]);
    expect(report.findings[0].message).toMatch(/passed 1 -> 0.5 .* Worse cases: "apple #0"/);
  },
);
