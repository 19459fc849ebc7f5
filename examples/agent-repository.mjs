// Puts examples/agent under the gate, in a repository of its own. The other examples start from here.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));
const GATE = join(CHECKOUT, "packages/cli/dist/bin.js");

/** Links to this checkout stand in for `npm install`, so that no example needs the network. */
const LINKS = {
  "fitness-gate": CHECKOUT,
  typescript: join(CHECKOUT, "node_modules/typescript"),
  "@types/node": join(CHECKOUT, "node_modules/@types/node"),
  ".bin/fitness-gate": GATE,
  ".bin/tsc": join(CHECKOUT, "node_modules/typescript/bin/tsc"),
};

/**
 * Makes `agent` (the repository), `remote.git` and the key `owner` in `parent`. The first commit is
 * signed, and holds the policy and the hook.
 *
 * @param {string} parent An empty directory.
 * @param {(repository: ReturnType<typeof open>) => void} [adjust] Edits the files before that commit.
 */
export function createAgentRepository(parent, adjust = () => {}) {
  const repository = open(parent);
  const { dir, key, remote, git, must } = repository;
  const filter = (path) => !["node_modules", "dist", "logs"].includes(basename(path));
  cpSync(join(CHECKOUT, "examples/agent"), dir, { recursive: true, filter });
  for (const [name, target] of Object.entries(LINKS)) {
    mkdirSync(dirname(join(dir, "node_modules", name)), { recursive: true });
    symlinkSync(target, join(dir, "node_modules", name));
  }
  must("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "owner@example.com", "-f", key]);
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Agent");
  git("config", "user.email", "agent@example.com");
  must(process.execPath, [GATE, "init", "--yes", "--key", `${key}.pub`, "--principal", "owner@example.com"]);
  adjust(repository);
  repository.commit("Start under the gate", { signed: true });
  git("clone", "--quiet", "--bare", ".", remote);
  git("remote", "add", "origin", remote);
  git("fetch", "--quiet", "origin");
  return repository;
}

function open(parent) {
  const dir = join(parent, "agent");
  const key = join(parent, "owner");
  // The user's own git settings, such as signing every commit, would change the story.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT_|HUSKY$|CI$)/.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const run = (program, args, options) =>
    spawnSync(program, args, { cwd: dir, env, encoding: "utf8", ...options });
  const must = (program, args, options) => {
    const result = run(program, args, options);
    if (result.status === 0) return result.stdout.trim();
    throw new Error(`${program} ${args.join(" ")} failed: ${result.error ?? result.stderr + result.stdout}`);
  };
  const git = (...args) => must("git", args);
  return {
    dir,
    key,
    remote: join(parent, "remote.git"),
    env,
    run,
    must,
    git,
    /** Each value is a file's new text, or a list of [old, new] replacements in it. */
    edit(files) {
      for (const [name, change] of Object.entries(files)) editFile(join(dir, name), change);
    },
    commit(message, { signed = false } = {}) {
      git("add", "--all");
      const signing = [
        "-c",
        "gpg.format=ssh",
        "-c",
        `user.signingkey=${key}`,
        "-c",
        `commit.gpgsign=${signed}`,
      ];
      git(...signing, "commit", "--quiet", "-m", message);
    },
  };
}

function editFile(path, change) {
  mkdirSync(dirname(path), { recursive: true });
  if (typeof change === "string") return writeFileSync(path, change);
  let text = readFileSync(path, "utf8");
  for (const [old, replacement] of change) {
    if (!text.includes(old)) throw new Error(`${path} does not hold: ${old}`);
    text = text.replace(old, () => replacement);
  }
  writeFileSync(path, text);
}
