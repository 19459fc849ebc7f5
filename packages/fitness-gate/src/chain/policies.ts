import { existsSync } from "node:fs";
import { join } from "node:path";
import { GateError, POLICY_PATH, readTreeFile, type Patch, type Repository } from "#core";
import { CHECKS } from "../checks/index.js";
import { parsePolicy, readPolicy } from "../policy/load.js";
import type { Policy } from "../policy/schema.js";

export interface Policies {
  base: Policy | undefined;
  judged: Policy | undefined;
  /** Why the policy that the patch brings cannot be read. The static checks then report under base's. */
  error?: GateError;
  /** Head conflicts, and forked before there was a policy: neither compared tree has a kernel. */
  predatesPolicy?: boolean;
}

/** A broken policy at base is tolerated when the patch replaces it, or nobody could ever fix it. */
export async function readPolicies({
  repository,
  base: tip,
  before,
  after,
  conflicts,
}: Patch): Promise<Policies> {
  const [old, current] = await Promise.all(
    [before, after].map((tree) => readTreeFile(repository, tree, POLICY_PATH)),
  );
  if (!old && !current) {
    const base = conflicts && tip ? await readPolicy(repository, tip) : undefined;
    if (!base) throw noPolicy(repository);
    return { base, judged: undefined, predatesPolicy: true };
  }
  let judged: Policy | undefined;
  try {
    judged = current && parsePolicy(current);
  } catch (error) {
    const base = old && !current?.equals(old) && parseIfValid(old);
    if (!base || !(error instanceof GateError)) throw error;
    return { base, judged: undefined, error };
  }
  if (!old || current?.equals(old)) return { base: old && judged, judged };
  return { base: judged ? parseIfValid(old) : parsePolicy(old), judged };
}

/** The names of the checks that count: all but the optional ones that none of these policies asks for. */
export function checksInForce(...policies: (Policy | undefined)[]): string[] {
  const isSet = (key: string): boolean => policies.some((policy) => policy && key in policy);
  return CHECKS.filter(({ optInKey }) => optInKey === undefined || isSet(optInKey)).map(({ name }) => name);
}

function parseIfValid(bytes: Uint8Array): Policy | undefined {
  try {
    return parsePolicy(bytes);
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}

export function noPolicy(repository: Repository): GateError {
  if (!repository.bare && existsSync(join(repository.root, POLICY_PATH))) {
    return new GateError(
      `${POLICY_PATH} is in the working tree, but in neither of the judged commits.`,
      "Commit it, signed by a key that allowed_signers lists: `git add .fitness-gate && git commit -S`.",
    );
  }
  return new GateError(
    `There is no policy: ${POLICY_PATH} is missing.`,
    "Run `fitness-gate init` and commit what it writes. `fitness-gate orphans` needs no policy.",
  );
}
