import { existsSync } from "node:fs";
import { join } from "node:path";
import { GateError, POLICY_PATH, readTreeFile, type Patch, type Repository } from "#core";
import { checkSections, parsePolicy, type PolicySections } from "../policy/load.js";
import type { Policy } from "../policy/schema.js";

export interface Policies {
  base: Policy | undefined;
  judged: Policy | undefined;
}

/** A broken policy at base is tolerated when the patch replaces it, or nobody could ever mend it. */
export async function readPolicies(
  { repository, before, after }: Patch,
  sections: PolicySections,
): Promise<Policies> {
  const [old, current] = await Promise.all(
    [before, after].map((tree) => readTreeFile(repository, tree, POLICY_PATH)),
  );
  if (!old && !current) throw noPolicy(repository);
  const judged = current && parsePolicy(current);
  if (current && judged) await checkSections(current, judged, sections);
  if (!old || current?.equals(old)) return { base: old && judged, judged };
  try {
    return { base: parsePolicy(old), judged };
  } catch (error) {
    if (!judged || !(error instanceof GateError)) throw error;
    return { base: undefined, judged };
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
