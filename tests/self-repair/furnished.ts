// Importing this gives a test file a toolkit on a repository with logs, links and planted secrets.
import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createSelfRepair } from "fitness-gate/self-repair";
import { beforeAll } from "vitest";
import { tempDir, writeFiles } from "../support/index.js";
import { agentRepo, body } from "./support.js";

export const TOKEN = ["gh", "p_", "a1B2".repeat(9)].join("");
export const KEY_BODY = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU";
export const KEY = `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\n${KEY_BODY}\n${KEY_BODY}\n-----END OPENSSH PRIVATE KEY-----\n`;

export let repo, kit, outside;
beforeAll(async () => {
  repo = agentRepo(
    {},
    {
      "docs/a.md": "a\n",
      "lib/old.ts":
        "export class Cart {\n  total() {}\n}\nexport interface Item {}\nexport const RATE = 2;\n",
      "moved/secret.txt": "inside\n",
      "key.pem": KEY,
      "config.js": `use("${TOKEN}");\n`,
    },
  );
  outside = writeFiles(tempDir(), { "secret.txt": "outside text\n" });
  symlinkSync(join(outside, "secret.txt"), join(repo.dir, "link.txt"));
  repo.commit();
  rmSync(join(repo.dir, "moved"), { recursive: true });
  symlinkSync(outside, join(repo.dir, "moved"));
  repo.write({
    ".env": "untracked text\n",
    "logs/agent.log.2.gz": gzipSync("ERROR oldest\n"),
    "logs/agent.log.1":
      "\ufeff\u001b[32mINFO\u001b[0m retry after an error\r\n\u001b[31mERROR\u001b[0m boom\r\n    at greet (cli.js:2)\r\nINFO fine\r\n",
    "logs/other.log": "ERROR not named\n",
    "logs/agent.log": [
      JSON.stringify({ level: 50, msg: "numeric", Secret: ["plain words"] }),
      JSON.stringify({ level: "info", msg: "no error", token: TOKEN }),
      `${KEY}${"a".repeat(60)}!`,
      "last [source: price#1]",
    ].join("\n"),
  });
  utimesSync(join(repo.dir, "logs/agent.log.2.gz"), 1, 1);
  symlinkSync(join(outside, "secret.txt"), join(repo.dir, "logs/agent.log.3"));
  kit = await createSelfRepair({ cwd: repo.dir });
});

export const text = async (tool, input) => body(await kit.call(tool, input));
