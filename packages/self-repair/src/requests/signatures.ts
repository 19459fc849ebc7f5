import { realpathSync } from "node:fs";
import { readTreeFile, SIGNERS_PATH, unique, type Repository } from "#core";
import { findBase } from "#fitness-gate";
import { parseSigners, verifyDetached, type Signer, type Verification } from "#signed-kernel-guard";
import { landedTip } from "../policy.js";
import type { Answer, StoredRequest } from "./store.js";

/** Answers have a namespace of their own, so that no commit, approval or skill that a person signed is one. */
export const NAMESPACE = "fitness-gate-request";

/**
 * What a person signs. It is never stored: each verifier writes it anew from what it is about to do. Clones share
 * their commits, so the repository is named by where it lies.
 */
export function statementOf(repository: Repository, request: StoredRequest, answer: Answer): string {
  const { id, action, commit, reason, expiresAt } = request;
  const location = realpathSync(repository.commonDir);
  return `${JSON.stringify({ version: 1, repository: location, id, action, commit, reason, expiresAt, answer })}\n`;
}

/** The protected branch's keys. A revocation counts once it has landed here or upstream. */
async function signerLists(repository: Repository): Promise<Signer[][]> {
  const tips = unique([(await findBase(repository)).tip.commit, await landedTip(repository)]);
  const files = await Promise.all(tips.map((tip) => readTreeFile(repository, tip, SIGNERS_PATH)));
  return files.map((bytes) => (bytes ? parseSigners(bytes) : []));
}

export async function listedSigners(repository: Repository): Promise<Signer[]> {
  return (await signerLists(repository))[0]!;
}

export async function verifyAnswer(
  repository: Repository,
  statement: string,
  signature: string,
): Promise<Verification> {
  const options = { cwd: repository.root, signal: repository.signal, namespace: NAMESPACE };
  const results = await Promise.all(
    (await signerLists(repository)).map((signers) =>
      verifyDetached(statement, signature, { ...options, signers }),
    ),
  );
  return results.find(({ valid }) => !valid) ?? results[0]!;
}
