// A local hook can be skipped, so something that the agent does not control must run the gate too.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { findRepository, listSome, type Repository, type Snapshot } from "#core";
import type { KernelMatcher } from "#signed-kernel-guard";
import { readHook } from "../hooks/hook-file.js";
import { hooksDirectory } from "../hooks/installed.js";
import { callsGate, withoutComments } from "../hooks/scripts.js";
import type { Diagnosis } from "./diagnosis.js";

export interface ServerChecks {
  /** This repository is itself a server's. */
  bare: boolean;
  /** A pre-receive hook that runs the gate, here or in a remote on this machine. */
  preReceive: string | undefined;
  /** The CI files that run the gate. */
  ciFiles: string[];
}

const CI_FILES = [
  /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/,
  /^\.(gitlab|circleci|buildkite|woodpecker|ci)\//,
  /^\.?(gitlab-ci|drone|woodpecker|azure-pipelines|bitbucket-pipelines)\.ya?ml$/,
  /^Jenkinsfile$/,
];

/** The command, by its name or behind a variable; the GitHub action; the templates in hooks/ci. */
const CI_CALLS = [
  /(fitness-gate|\$\{?\w*gate\w*\}?)\S*\s+check\b/i,
  /uses:.*fitness-gate/i,
  /hooks\/ci\/(judge\.sh|github\.sh|gitlab-ci\.yml)/i,
];

export async function findServerChecks(repository: Repository, snapshot: Snapshot): Promise<ServerChecks> {
  const candidates = [...snapshot.files.keys()].filter((path) => CI_FILES.some((it) => it.test(path)));
  const contents = [...(await snapshot.read(candidates))];
  return {
    bare: repository.bare,
    preReceive: await findPreReceive(repository.bare ? [repository] : await localRemotes(repository)),
    ciFiles: contents.filter(([, bytes]) => ciRunsGate(bytes.toString())).map(([path]) => path),
  };
}

export function ciRunsGate(configuration: string): boolean {
  return CI_CALLS.some((call) => call.test(withoutComments(configuration)));
}

export function diagnoseServer(
  { bare, preReceive, ciFiles }: ServerChecks,
  kernel: KernelMatcher,
): Diagnosis {
  if (preReceive) return { status: "ok", message: `${preReceive} checks every push on the server.` };
  if (ciFiles.length === 0) {
    return {
      status: bare ? "problem" : "warning",
      message: "No check was found on the server or in CI, so `git push --no-verify` would skip the gate.",
      fix: "Install hooks/pre-receive on the server, or require a CI job. A remote server's hooks cannot be seen from here.",
    };
  }
  const unprotected = ciFiles.filter((path) => !kernel.covers(path));
  if (unprotected.length === 0) {
    const message = `CI runs the gate in ${listSome(ciFiles)}. The forge must require that job.`;
    return { status: "ok", message, files: ciFiles };
  }
  return {
    status: "warning",
    message: `CI runs the gate in ${listSome(unprotected)}, which a patch can edit without a signature.`,
    fix: "Add it to `kernel` in the policy.",
    files: unprotected,
  };
}

async function findPreReceive(servers: readonly Repository[]): Promise<string | undefined> {
  for (const server of servers) {
    const { path, text = "", executable } = await readHook(await hooksDirectory(server), "pre-receive");
    if (executable && callsGate(text, "pre-receive")) return path;
  }
  return undefined;
}

/** Only a remote on this machine can be inspected. */
async function localRemotes(repository: Repository): Promise<Repository[]> {
  const query = ["config", "--get-regexp", "^remote\\..*\\.(push)?url$"];
  const remotes: Repository[] = [];
  for (const row of (await repository.text(query, { allow: [1] })).split("\n").filter(Boolean)) {
    const url = row.slice(row.indexOf(" ") + 1);
    const path = url.startsWith("file:///") ? fileURLToPath(url) : resolve(repository.root, url);
    // One that cannot be opened, such as another user's, is treated like one on another machine.
    const remote = await findRepository(path, { signal: repository.signal }).catch(() => undefined);
    if (remote) remotes.push(remote);
  }
  return remotes;
}
