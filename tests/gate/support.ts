import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, governedRepo, must, run, tempDir } from "../support/index.js";

/** A governed one-file program, on the branch `work`. */
export const app = (policy = {}, files = {}) =>
  governedRepo(
    {
      "package.json": { name: "app", private: true, type: "module", bin: "src/main.js" },
      "src/main.js": 'console.log("hello");\n',
      "prompts/system.md": "Be careful.\n",
      ...files,
    },
    { kernel: ["prompts/**"], ...policy },
  );

export const ORPHAN = { "src/retry.js": "export function retry() {\n  return 1;\n}\n" };
export const HARMLESS = { "NOTES.md": "A note.\n" };

export const statuses = (report) =>
  Object.fromEntries(report.checks.map(({ name, status }) => [name, status]));

/** Gives the repository a bare `origin` that holds main, and the gate as its pre-push hook. */
export function withRemote(repo, { empty = false } = {}) {
  const remote = tempDir();
  must("git", ["init", "--quiet", "--bare", remote]);
  repo.git("remote", "add", "origin", remote);
  if (!empty) repo.git("push", "--quiet", "--set-upstream", "origin", "main");
  const hook = join(repo.dir, ".git/hooks/pre-push");
  mkdirSync(join(hook, ".."), { recursive: true });
  writeFileSync(hook, `#!/bin/sh\nexec "${process.execPath}" "${BIN}" hook pre-push "$@"\n`);
  chmodSync(hook, 0o755);
  return {
    ...repo,
    remote,
    remoteTip: (ref = "main") =>
      must("git", ["for-each-ref", "--format=%(objectname)", `refs/*/${ref}`], { cwd: remote }),
    async push(...args) {
      const { status, stdout, stderr } = await run("git", ["push", "origin", ...args], { cwd: repo.dir });
      return { accepted: status === 0, output: stdout + stderr };
    },
  };
}
