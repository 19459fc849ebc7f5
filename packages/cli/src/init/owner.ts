import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { decodeText, GateError, readIfPresent, readSetting, type Repository } from "#core";
import { agentKeys, parsePublicKey } from "#signed-kernel-guard";
import { userPath } from "../kernel/arguments.js";

/** The person who will sign. */
export interface Owner {
  principal: string;
  publicKey: string;
  /** What `user.signingkey` takes for this key: a file, or `key::` and the key that an agent holds. */
  signingKey: string;
}

/** Hardware keys first: they cannot be used without a touch. */
const USUAL_KEYS = ["id_ed25519_sk", "id_ecdsa_sk", "id_ed25519", "id_ecdsa", "id_rsa"];

/** Finds a key that the user already has. None is ever generated: whoever runs this could sign with it. */
export async function findOwner(
  repository: Repository,
  given: { key?: string; principal?: string },
): Promise<Owner | undefined> {
  const key = given.key === undefined ? await findKey(repository) : await requireKey(given.key);
  if (!key) return undefined;
  const principal = given.principal ?? (await readSetting(repository, "user.email")) ?? userInfo().username;
  if (!/^[^\s"#,*?!\p{Cc}][^\s",*?\p{Cc}]*$/u.test(principal)) {
    throw new GateError(
      `"${principal}" cannot name a signer.`,
      "Give --principal one word, such as an e-mail address.",
    );
  }
  return { principal, ...key };
}

type Key = Omit<Owner, "principal">;

async function requireKey(path: string): Promise<Key> {
  const key = await readKey(path);
  if (key) return key;
  throw new GateError(
    `${path} holds no SSH public key.`,
    "Give --key a public key, such as ~/.ssh/id_ed25519.pub.",
  );
}

async function findKey(repository: Repository): Promise<Key | undefined> {
  const configured = (await readSetting(repository, "user.signingkey")) ?? "";
  const literal = literalKey(configured.replace(/^key::/, ""));
  if (literal) return literal;
  const paths = USUAL_KEYS.map((name) => join(homedir(), ".ssh", name));
  if (configured) paths.unshift(userPath(repository.root, configured));
  for (const path of paths) {
    const key = await readKey(path);
    if (key) return key;
  }
  const [held] = await agentKeys({ cwd: repository.root, signal: repository.signal });
  return held && literalKey(held.publicKey);
}

/** Takes either half of a key pair. */
async function readKey(path: string): Promise<Key | undefined> {
  for (const candidate of [`${path}.pub`, path]) {
    const bytes = await readIfPresent(candidate);
    const key = bytes && parsePublicKey(decodeText(bytes));
    if (key) return { publicKey: key.publicKey, signingKey: candidate };
  }
  return undefined;
}

function literalKey(text: string): Key | undefined {
  const key = parsePublicKey(text);
  return key && { publicKey: key.publicKey, signingKey: `key::${key.publicKey}` };
}
