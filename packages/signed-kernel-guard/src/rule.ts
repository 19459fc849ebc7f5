// The rule, and nothing else: no input or output, no clock, no import. docs/kernel.md gives it in prose.

/** The name of the kernel of a tree without a policy. */
export const NO_KERNEL = "none";

/** A claim that the kernel may go from one state to another. Kernels are given by name. */
export interface Claim {
  kind: "commit" | "approval";
  from: string;
  to: string;
  /** A hash of the signed bytes. One signature can be wrapped in many ways; this stays the same. */
  payload: string;
  /** The signature is good, and the kernel `from` lists its key. */
  signed: boolean;
  /**
   * Of a commit: every commit of the trusted branch, from their fork on, has the trusted kernel.
   * Of an approval: it has not expired, and the trusted tree does not hold its payload.
   */
  fresh: boolean;
}

export interface Facts<C extends Claim, Flaw> {
  trusted: string;
  judged: string;
  /** Each single-parent commit of the range that changes the kernel, and each new approval. */
  claims: readonly C[];
  /** What no signature can mend: a lost approval, no policy, no signers, a symlink in the kernel. */
  flaws: readonly Flaw[];
}

export interface Ruling<C extends Claim> {
  accepted: boolean;
  /** The grants that lead from the trusted kernel to the judged one, if any do. */
  chain: C[] | undefined;
  /** Grants that lead away from the judged kernel and never back, when that is why there is no chain. */
  dropped: C[];
  /** Commits that need a signature and have no good one. */
  unsigned: C[];
  /** The approvals that may clear findings. */
  approvals: C[];
}

export function rule<C extends Claim>({ trusted, judged, claims, flaws }: Facts<C, unknown>): Ruling<C> {
  const valid = claims.filter((claim) => claim.signed && claim.fresh);
  const grants = [...new Map(valid.map((claim) => [claim.payload, claim])).values()];
  // Approvals are tried first, because one in the chain excuses unsigned commits.
  grants.sort((a, b) => Number(isApproval(b)) - Number(isApproval(a)));

  const { used, arrived, dropped } = findChain(grants, trusted, judged);
  const chain = arrived && dropped.length === 0 ? used : undefined;
  const visited = new Set(chain && [trusted, ...chain.map((grant) => grant.to)]);
  const approvals = grants.filter((grant) => isApproval(grant) && visited.has(grant.from));
  const excused = chain?.some(isApproval) ?? false;
  const unsigned = excused ? [] : claims.filter((claim) => !isApproval(claim) && !claim.signed);

  const accepted = chain !== undefined && unsigned.length === 0 && flaws.length === 0;
  return { accepted, chain, dropped: arrived ? dropped : [], unsigned, approvals: accepted ? approvals : [] };
}

const isApproval = (claim: Claim): boolean => claim.kind === "approval";

/**
 * Looks for a walk from `start` to `end` that uses no grant twice, and leaves none unused that applies
 * at `end`. Such a walk is one route from `start` to `end`, and one route back for each grant that leaves
 * `end`, no two sharing a grant. That is a flow problem: a later route may take a grant from an earlier
 * one by walking it backwards, which finds the answer without trying every order.
 */
function findChain<C extends Claim>(
  grants: readonly C[],
  start: string,
  end: string,
): { used: C[]; arrived: boolean; dropped: C[] } {
  const leaving = grants.filter((grant) => grant.from === end);
  const others = grants.filter((grant) => grant.from !== end);
  const taken = new Set<C>();
  const route = (at: string, seen = new Set<string>()): boolean => {
    if (at === end) return true;
    seen.add(at);
    for (const grant of others) {
      const [here, next] = taken.has(grant) ? [grant.to, grant.from] : [grant.from, grant.to];
      if (here !== at || seen.has(next) || !route(next, seen)) continue;
      if (!taken.delete(grant)) taken.add(grant);
      return true;
    }
    return false;
  };
  const arrived = route(start);
  const dropped = leaving.filter((grant) => !route(grant.to));
  return { used: [...taken, ...leaving], arrived, dropped };
}
