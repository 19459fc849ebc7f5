import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GateError, readIfPresent, resolveUserPath, withTempDir, type Repository } from "#core";
import {
  agentKeys,
  APPROVAL_NAMESPACE,
  parsePrivateKeyHeader,
  parsePublicKey,
  restriction,
  signProposal,
  type Proposal,
  type Signer,
  type SignOptions,
} from "#signed-kernel-guard";
import { readGitSigning, type SigningKey } from "./git-signing.js";

type Sign = () => ReturnType<typeof signProposal>;

/** Returns the function that signs. The key is chosen first, so that nobody reads a review that they cannot sign. */
export async function chooseKey(
  repository: Repository,
  proposal: Proposal,
  { key, cwd }: { key: string | undefined; cwd: string },
): Promise<Sign> {
  const withKey = await findKey(repository, {
    key,
    cwd,
    signers: proposal.signers,
    namespace: APPROVAL_NAMESPACE,
  });
  return () => withKey((options) => signProposal(proposal, options));
}

interface KeySearch {
  /** The file that the person named. Without one, a key of `signers` that may sign in `namespace` is looked for. */
  key: string | undefined;
  cwd: string;
  signers: readonly Signer[];
  namespace: string;
}

type WithKey = <T>(sign: (options: SignOptions) => Promise<T>) => Promise<T>;

/** Finds the person's key, and gives a function that lends it for one signature. */
export async function findKey(repository: Repository, search: KeySearch): Promise<WithKey> {
  const { key, cwd, namespace } = search;
  const git = await readGitSigning(repository);
  const chosen =
    key === undefined ? await defaultKey(repository, search, await git.findKey()) : namedKey(cwd, key);
  const options = { cwd, namespace, signal: repository.signal, program: git.program };
  if ("file" in chosen) return (sign) => sign({ ...options, key: chosen.file });
  return (sign) =>
    withTempDir("key", async (directory) => {
      const file = join(directory, "key.pub");
      await writeFile(file, `${chosen.publicKey}\n`);
      return sign({ ...options, key: file, inAgent: true });
    });
}

function namedKey(cwd: string, path: string): SigningKey {
  const file = resolveUserPath(cwd, path);
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return { file };
  throw new GateError(`There is no key file at ${file}.`, "Give --key the path of your SSH key.");
}

/** git's signing key if it may approve, and else one in the ssh-agent that may. */
async function defaultKey(
  { root, signal }: Repository,
  { signers, namespace }: KeySearch,
  configured: SigningKey | undefined,
): Promise<SigningKey> {
  const usable = signers.filter((it) => !restriction(it, namespace, new Date()));
  const own = configured && (await publicHalf(configured));
  if (usable.some(({ publicKey }) => publicKey === own)) return configured!;
  const loaded = new Set((await agentKeys({ cwd: root, signal })).map(({ publicKey }) => publicKey));
  const signer = usable.find(({ publicKey }) => loaded.has(publicKey));
  if (signer) return { publicKey: signer.publicKey };
  // An old PEM file shows its public half only once it is unlocked.
  if (configured && own === undefined)
    return "file" in configured ? namedKey(root, configured.file) : configured;
  throw new GateError(
    `${configured ? "git's user.signingkey may not approve this" : "No key was named"}, and the ssh-agent holds none that may approve.`,
    "Pass --key FILE, set user.signingkey with `git config --global`, or load a listed key with `ssh-add -c FILE`.",
  );
}

async function publicHalf(key: SigningKey): Promise<string | undefined> {
  const text = "file" in key ? ((await readIfPresent(key.file))?.toString() ?? "") : key.publicKey;
  return (parsePublicKey(text) ?? parsePrivateKeyHeader(text)?.key)?.publicKey;
}
