import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { findRepository, listSome, readIfPresent, type Repository, type Snapshot } from "#core";
import type { KernelMatcher } from "#signed-kernel-guard";
import type { Diagnosis } from "./diagnosis.js";

const CI_FILE =
  /^(\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml|\.(gitlab|circleci|buildkite|woodpecker|ci)\/.+|\.?(gitlab-ci|drone|woodpecker|azure-pipelines|bitbucket-pipelines)\.ya?ml|Jenkinsfile)$/;

const withoutComments = (script: string): string => script.replace(/^\s*#.*$/gm, "");

/** Follows the path that git takes: its hooks directory, then husky's shim if that is what it finds. */
export async function diagnoseHooks(repository: Repository): Promise<Diagnosis> {
  if (repository.bare) return { name: "hooks", status: "ok", message: "A bare repository pushes nothing." };
  const path = await hookPath(repository, "pre-push");
  const shown = relative(repository.root, path);
  const inactive = (cause: string, fix: string): Diagnosis => ({
    name: "hooks",
    status: "problem",
    message: `The pre-push hook is not active here: ${cause}.`,
    fix,
  });
  const install = "Run `fitness-gate init`, or `npx husky` in each fresh clone and linked worktree.";
  const script = await activeScript(path);
  if (script === undefined) return inactive(`${shown} is missing or not executable`, install);
  const viaHusky = basename(dirname(path)) === "_";
  if (viaHusky && (await isHuskyOff())) return inactive("HUSKY=0 turns it off", "Unset HUSKY.");
  if (viaHusky && !(await readIfPresent(join(dirname(path), "h"))))
    return inactive("husky is not installed", install);
  const own = viaHusky ? join(dirname(path), "..", "pre-push") : path;
  if (callsHook((await readIfPresent(own))?.toString() ?? "", "pre-push")) {
    return {
      name: "hooks",
      status: "ok",
      message: `${relative(repository.root, own)} runs the gate on push.`,
    };
  }
  return inactive(`${relative(repository.root, own)} does not call \`fitness-gate hook pre-push\``, install);
}

/** Local hooks can be skipped, so something that the agent does not control must check too. */
export async function diagnoseServer(
  repository: Repository,
  snapshot: Snapshot,
  kernel: KernelMatcher,
): Promise<Diagnosis> {
  for (const server of repository.bare ? [repository] : await localRemotes(repository)) {
    const path = await hookPath(server, "pre-receive");
    if (callsHook((await activeScript(path)) ?? "", "pre-receive")) {
      return { name: "server", status: "ok", message: `${path} checks every push on the server.` };
    }
  }
  const configured = await snapshot.read([...snapshot.files.keys()].filter((path) => CI_FILE.test(path)));
  const files = [...configured].filter(([, bytes]) => callsCheck(bytes.toString())).map(([path]) => path);
  if (files.length === 0) {
    return {
      name: "server",
      status: repository.bare ? "problem" : "warning",
      message: "No check was found on the server or in CI, so `git push --no-verify` would skip the gate.",
      fix: "Install hooks/pre-receive on the server, or require a CI job. A remote server's hooks cannot be seen from here.",
    };
  }
  const open = files.filter((path) => !kernel.covers(path));
  if (open.length === 0) {
    const message = `CI runs the gate in ${listSome(files)}. The forge must require that job.`;
    return { name: "server", status: "ok", message, files };
  }
  const message = `CI runs the gate in ${listSome(open)}, which a patch can edit without a signature.`;
  return {
    name: "server",
    status: "warning",
    message,
    fix: "Add it to `kernel` in the policy.",
    files: open,
  };
}

function callsHook(script: string, hook: string): boolean {
  return new RegExp(`\\bhook["']?\\s+["']?${hook}\\b`).test(withoutComments(script));
}

function callsCheck(configuration: string): boolean {
  return /(fitness-gate|\$\{?\w*gate\w*\}?)\S*\s+check\b|uses:.*fitness-gate|hooks\/ci\/(judge\.sh|gitlab-ci\.yml)/i.test(
    withoutComments(configuration),
  );
}

async function hookPath(repository: Repository, hook: string): Promise<string> {
  return resolve(repository.root, await repository.text(["rev-parse", "--git-path", `hooks/${hook}`]));
}

async function activeScript(path: string): Promise<string | undefined> {
  // A hooks path such as /dev/null is a common way to turn hooks off.
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const stats = statSync(path, { throwIfNoEntry: false });
  const runs = stats?.isFile() && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
  return runs ? readFile(path, "utf8") : undefined;
}

async function isHuskyOff(): Promise<boolean> {
  const settings = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const startUp = (await readIfPresent(join(settings, "husky", "init.sh")))?.toString() ?? "";
  return process.env.HUSKY === "0" || /\bHUSKY=["']?0/.test(withoutComments(startUp));
}

/** Only a remote on this machine can be looked into. */
async function localRemotes({ root, signal, ...repository }: Repository): Promise<Repository[]> {
  const query = ["config", "--get-regexp", "^remote\\..*\\.(push)?url$"];
  const servers: Repository[] = [];
  for (const row of (await repository.text(query, { allow: [1] })).split("\n").filter(Boolean)) {
    const url = row.slice(row.indexOf(" ") + 1);
    const path = url.startsWith("file:///") ? fileURLToPath(url) : resolve(root, url);
    // One that cannot be opened, such as another user's, is as opaque as a distant one.
    const server = await findRepository(path, { signal }).catch(() => undefined);
    if (server) servers.push(server);
  }
  return servers;
}
