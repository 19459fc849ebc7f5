// A listed key that this shell can use without a person is, in effect, the agent's key.
import { readdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { readSetting, resolveUserPath, type Repository } from "#core";
import { agentKeys, unlockedKey, type Signer } from "#signed-kernel-guard";
import type { Diagnosis } from "./diagnosis.js";

/** A key that this shell can sign with. */
export type UsableKey = { publicKey: string } & ({ source: "file"; path: string } | { source: "ssh-agent" });

const LARGEST_KEY_FILE = 32 * 1024;

export async function findUsableKeys(repository: Repository): Promise<UsableKey[]> {
  const options = { cwd: repository.root, signal: repository.signal };
  const keys: UsableKey[] = [];
  for (const path of await candidateFiles(repository)) {
    const key = await unlockedKey(path, await readSmallFile(path), options);
    if (key) keys.push({ source: "file", path, publicKey: key.publicKey });
  }
  for (const { publicKey } of await agentKeys(options)) keys.push({ source: "ssh-agent", publicKey });
  return keys;
}

export function diagnoseKeys(keys: readonly UsableKey[], signers: readonly Signer[]): Diagnosis[] {
  const problems = keys.flatMap((key) => {
    const signer = signers.find(({ publicKey }) => publicKey === key.publicKey);
    // A FIDO key needs a touch for each signature, wherever its file is.
    return signer && !signer.type.startsWith("sk-") ? [exposedKey(key, signer)] : [];
  });
  if (problems.length > 0) return problems;
  return [
    {
      status: "ok",
      message:
        "No listed key signs without a person, of those in the ssh-agent, ~/.ssh, this project and your settings.",
    },
  ];
}

function exposedKey(key: UsableKey, { principal }: Signer): Diagnosis {
  if (key.source === "ssh-agent") {
    return {
      status: "problem",
      message: `The ssh-agent holds the key of ${principal}: unless it asks before each use, this shell can sign unattended.`,
      fix: "Start the agent's shell without SSH_AUTH_SOCK, or load the key with `ssh-add -c`.",
    };
  }
  return {
    status: "problem",
    message: `${key.path} is the key of ${principal} and has no passphrase: an agent in this shell can sign unattended.`,
    fix: "Set a passphrase with `ssh-keygen -p -f FILE`, move the key out of the agent's reach, or use a FIDO key.",
    files: [key.path],
  };
}

/** Where SSH and git look for keys, and the top of the working tree. */
async function candidateFiles(repository: Repository): Promise<Set<string>> {
  const sshDirectory = join(homedir(), ".ssh");
  const config = await readSmallFile(join(sshDirectory, "config"));
  const named = [...config.matchAll(/^\s*IdentityFile[\s=]+"?([^"\r\n]*[^"\s])/gim)].map(([, path]) => path);
  named.push((await readSetting(repository, "user.signingkey"))?.replace(/\.pub$/, ""));
  const paths = new Set(named.flatMap((path) => (path ? [resolveUserPath(repository.root, path)] : [])));
  for (const directory of [sshDirectory, repository.root]) {
    const names = await readdir(directory, { recursive: directory === sshDirectory }).catch(() => []);
    for (const name of names) paths.add(join(directory, name));
  }
  return paths;
}

/** An unreadable file counts as empty: an agent in this shell could not sign with it either. */
async function readSmallFile(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() && stats.size <= LARGEST_KEY_FILE ? readFile(path, "utf8").catch(() => "") : "";
}
