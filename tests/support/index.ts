import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "packages/cli/dist/bin.js");

/** Removed when the test file ends. */
export const tempDir = () => mkdtempSync(join(tmpdir(), "t-"));

/** Text and buffers are written as they are, other values as JSON; `null` deletes. */
export function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    if (content === null) {
      rmSync(path, { recursive: true });
      continue;
    }
    mkdirSync(dirname(path), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path, isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return directory;
}

/** Runs a set-up command that must succeed, and gives its output. */
export function must(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  if (result.status !== 0) throw new Error(`${program} ${args.join(" ")}: ${result.error ?? result.stderr}`);
  return result.stdout.trim();
}

/** Starts a program. `ended` gives `{ status, signal, stdout, stderr, json }`. */
export function start(program, args, { cwd, env, input, ...rest } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, ...rest });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  child.stdin.on("error", () => {}).end(input);
  const ended = new Promise((done, fail) => {
    child.on("error", fail).on("close", (status, signal) => {
      const result = { status, signal, ...output };
      done(Object.defineProperty(result, "json", { get: () => JSON.parse(output.stdout) }));
    });
  });
  return { child, output, ended };
}

export const run = (program, args, options) => start(program, args, options).ended;

/** Runs the built command. */
export const cli = (cwd, args, options) => run(process.execPath, [BIN, ...args], { cwd, ...options });

/** A real key pair. `line` is its entry in allowed_signers. */
export function makeKey(principal = "owner@example.com", type = "ed25519") {
  const file = join(tempDir(), "key");
  must("ssh-keygen", ["-q", "-t", type, "-N", "", "-C", principal, "-f", file]);
  const publicKey = readFileSync(`${file}.pub`, "utf8").split(" ").slice(0, 2).join(" ");
  return { file, principal, publicKey, line: `${principal} ${publicKey}\n` };
}

/** Settings that make git sign with this key. */
export const signWith = (key) =>
  ["gpg.format=ssh", `user.signingkey=${key.file}`, "commit.gpgsign=true"].flatMap((it) => ["-c", it]);

/** Helpers for the repository in `dir`. */
export function repoAt(dir) {
  const git = (...args) => must("git", args, { cwd: dir });
  return {
    dir,
    git,
    write: (files) => writeFiles(dir, files),
    read: (name) => readFileSync(join(dir, name), "utf8"),
    /** Writes the files, commits everything, and gives the commit's id. */
    commit(files = {}, { message = "Change", key } = {}) {
      writeFiles(dir, files);
      git("add", "--all");
      git(...(key ? signWith(key) : []), "commit", "--quiet", "--allow-empty", "--no-verify", "-m", message);
      return git("rev-parse", "HEAD");
    },
    branch: (name, from = "HEAD") => git("checkout", "--quiet", "-b", name, from),
    cli: (args, options) => cli(dir, args, options),
    /** `check --format json`: the report, with the exit status as `status`. */
    async check(args = [], options) {
      const result = await cli(dir, ["check", "--format", "json", ...args], options);
      return { status: result.status, ...result.json };
    },
  };
}

export function makeRepo(files, initOptions = []) {
  const repo = repoAt(tempDir());
  repo.git("init", "--quiet", ...initOptions);
  if (files) repo.commit(files, { message: "Start" });
  return repo;
}

/** A repository whose main holds a signed policy, with the branch `work` checked out. */
export function governedRepo(files = {}, policy = {}, key = makeKey()) {
  const repo = makeRepo();
  const gate = {
    ".fitness-gate/policy.json": { version: 1, ...policy },
    ".fitness-gate/allowed_signers": key.line,
  };
  repo.commit({ ...gate, ...files }, { message: "Start", key });
  repo.branch("work");
  return { ...repo, key };
}

/** The findings above `note`, as "rule file#symbol". */
export const blocking = (report) =>
  report.findings
    .filter(({ severity }) => severity !== "note")
    .map(({ rule, file, symbol }) => `${rule}${file ? ` ${file}` : ""}${symbol ? `#${symbol}` : ""}`);
