import { enforceLimit, parseJsonFile, POLICY_PATH, readTreeFile, type Repository } from "#core";
import { policySchema, type Policy } from "./schema.js";

export function parsePolicy(bytes: Uint8Array): Policy {
  enforceLimit("policySize", bytes.length, POLICY_PATH);
  return parseJsonFile(POLICY_PATH, bytes, policySchema);
}

/** The policy of a tree or commit, if it has one. */
export async function readPolicy(repository: Repository, tree: string): Promise<Policy | undefined> {
  const bytes = await readTreeFile(repository, tree, POLICY_PATH);
  return bytes && parsePolicy(bytes);
}
