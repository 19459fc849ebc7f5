import { toPackageJson } from "#core";
import { roleByName } from "#project";

/** A well-formed Ed25519 public key. Different seeds give different keys. */
export function publicKey(seed) {
  const blob = Buffer.concat([Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20"), Buffer.alloc(32, seed)]);
  return `ssh-ed25519 ${blob.toString("base64")}`;
}

export function projectFacts({ packageJson, ...facts } = {}) {
  return {
    branch: "main",
    files: [],
    symlinks: [],
    entries: ["src/main.js"],
    roleOf: roleByName,
    prompts: new Map(),
    shebangs: new Map(),
    folder: "",
    workspaces: [],
    plugAndPlay: false,
    packageJson: packageJson && toPackageJson(packageJson),
    ...facts,
  };
}

export const hook = (path, text) => ({ path, text, executable: text !== undefined });

/** A repository at /app without any hook, unless `facts` says otherwise. */
export function installedHooks(facts = {}) {
  return {
    root: "/app",
    prePush: hook("/app/.git/hooks/pre-push"),
    siblings: [],
    worktreeHooks: { directory: "/app/.git/fitness-gate-hooks", installed: true, inUse: false },
    ...facts,
  };
}

export function huskyHooks(text) {
  return installedHooks({
    prePush: hook("/app/.husky/_/pre-push", '. "$(dirname "$0")/h"'),
    siblings: ["h", "pre-push"],
    hooksPath: { value: ".husky/_", local: true },
    husky: { active: true, prePush: hook("/app/.husky/pre-push", text) },
  });
}

export function simpleGitHooks(file, text, prePush) {
  return installedHooks({
    prePush: hook("/app/.git/hooks/pre-push", prePush),
    simpleGitHooks: { config: { file, text }, gateScript: hook("/app/.fitness-gate/pre-push") },
  });
}

/** The same repository before linked worktrees have their hooks. */
export const withoutWorktreeHooks = (hooks) => ({
  ...hooks,
  worktreeHooks: { ...hooks.worktreeHooks, installed: false },
});

/** lefthook is installed, and runs these scripts. */
export function lefthookHooks(...scripts) {
  const file = ".lefthook/pre-push/fitness-gate.sh";
  return installedHooks({
    prePush: hook("/app/.git/hooks/pre-push", 'call_lefthook run "pre-push" "$@"'),
    siblings: ["pre-push"],
    lefthook: {
      config: { file: "lefthook.yml", text: "" },
      active: true,
      scripts: scripts.map((it) => ({ file, readsInput: true, conditional: false, callsGate: true, ...it })),
      gateScript: { file, exists: false },
    },
  });
}
