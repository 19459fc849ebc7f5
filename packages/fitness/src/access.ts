// What the policy lets the evaluation reach beyond its checkout.
import { existsSync } from "node:fs";
import { GateError, isInside, listSome, realPath, resolveUserPath, type Repository } from "#core";
import type { FitnessSettings } from "./policy.js";

export interface Access {
  /** Where the outside cases lie: as the policy writes it, then as a real path. Empty without any. */
  cases: string[];
  /** The values of the policy's `variables`. */
  variables: Record<string, string>;
}

/** Throws when this machine lacks something that the policy names, which is no fault of the patch. */
export function readAccess(repository: Repository, { cases, variables }: FitnessSettings): Access {
  const unset = variables.filter((name) => !process.env[name]);
  if (unset.length > 0) {
    throw new GateError(
      `\`fitness.variables\` names ${listSome(unset)}, which the gate's environment does not set.`,
      "Set it where the gate runs, or leave this check out here with `--only`.",
    );
  }
  return {
    cases: cases === undefined ? [] : locateCases(repository, cases),
    variables: Object.fromEntries(variables.map((name) => [name, process.env[name]!])),
  };
}

function locateCases({ root }: Repository, cases: string): string[] {
  const path = resolveUserPath(root, cases);
  if (!existsSync(path)) {
    throw new GateError(
      `\`fitness.cases\` names ${cases}, which does not exist on this machine.`,
      "Put the cases there, or leave this check out here with `--only`.",
    );
  }
  const real = realPath(path);
  if (isInside(realPath(root), real) || isInside(real, realPath(root))) {
    throw new GateError(
      `\`fitness.cases\` names ${cases}, which overlaps the repository.`,
      "Move the cases to a folder of their own outside it. List cases that are committed under `fitness.files`.",
    );
  }
  return [path, real];
}
