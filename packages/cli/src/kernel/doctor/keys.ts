import { readdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { readSetting, type Repository } from "#core";
import { agentKeys, unlockedKey, type PublicKey, type Signer } from "#signed-kernel-guard";
import { userPath } from "../arguments.js";
import type { Diagnosis } from "./diagnosis.js";

const LARGEST_KEY_FILE = 32 * 1024;

/** Any listed key that this shell can use without a person is, in effect, the agent's key. */
export async function diagnoseKeys(repository: Repository, signers: readonly Signer[]): Promise<Diagnosis[]> {
  const options = { cwd: repository.root, signal: repository.signal };
  // A FIDO key needs a touch, wherever its handle lies.
  const ownerOf = (key: PublicKey | undefined): string | undefined =>
    signers.find((it) => it.publicKey === key?.publicKey && !it.type.startsWith("sk-"))?.principal;
  const found: Diagnosis[] = [];
  for (const path of await candidateFiles(repository)) {
    const owner = ownerOf(await unlockedKey(path, await readSmallFile(path), options));
    if (owner === undefined) continue;
    found.push({
      name: "keys",
      status: "problem",
      message: `${path} is the key of ${owner} and has no passphrase: an agent in this shell can sign unattended.`,
      fix: "Set a passphrase with `ssh-keygen -p -f FILE`, move the key out of the agent's reach, or use a FIDO key.",
      files: [path],
    });
  }
  for (const owner of (await agentKeys(options)).flatMap((key) => ownerOf(key) ?? [])) {
    found.push({
      name: "keys",
      status: "problem",
      message: `The ssh-agent holds the key of ${owner}: unless it asks before each use, this shell can sign unattended.`,
      fix: "Start the agent's shell without SSH_AUTH_SOCK, or load the key with `ssh-add -c`.",
    });
  }
  const message = "No listed key was found that signs without a person.";
  return found.length > 0 ? found : [{ name: "keys", status: "ok", message }];
}

/** Where SSH and git look for keys, and the top of the working tree. */
async function candidateFiles(repository: Repository): Promise<Set<string>> {
  const folder = join(homedir(), ".ssh");
  const settings = await readSmallFile(join(folder, "config"));
  const named = [...settings.matchAll(/^\s*IdentityFile[\s=]+"?([^"\r\n]*[^"\s])/gim)].map(
    (match) => match[1],
  );
  named.push((await readSetting(repository, "user.signingkey"))?.replace(/\.pub$/, ""));
  const paths = new Set(named.flatMap((path) => (path ? [userPath(repository.root, path)] : [])));
  for (const directory of [folder, repository.root]) {
    const names = await readdir(directory, { recursive: directory === folder }).catch(() => []);
    for (const name of names) paths.add(join(directory, name));
  }
  return paths;
}

/** What this shell cannot read, an agent in it cannot sign with. */
async function readSmallFile(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() && stats.size <= LARGEST_KEY_FILE ? readFile(path, "utf8").catch(() => "") : "";
}
