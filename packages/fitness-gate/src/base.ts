import { findCommit, GateError, POLICY_PATH, type Repository } from "#core";
import { noPolicy } from "./chain/policies.js";
import { readProtectedName } from "./policy/load.js";

export interface ProtectedBranch {
  /** Its short name, such as `main`. */
  branch: string;
  /** The trusted tip, and the ref that it was read from. Absent while the branch does not exist. */
  tip?: { ref: string; commit: string };
}

export interface BaseOptions {
  /** The revisions to be judged. Default: `HEAD`. */
  heads?: readonly string[];
  /** Set in pre-push: the remote, and the tips that it has just reported, by branch. */
  push?: { remote: string; tips: ReadonlyMap<string, string> };
}

interface Ref {
  commit: string;
  upstream: string;
  checkedOut: boolean;
}

/** The protected branch, which must exist. */
export async function findBase(
  repository: Repository,
  options: BaseOptions = {},
): Promise<Required<ProtectedBranch>> {
  const { branch, tip } = await findProtectedBranch(repository, options);
  if (tip) return { branch, tip };
  throw new GateError(
    `The protected branch "${branch}" does not exist here.`,
    `Fetch it, correct "branch" in ${POLICY_PATH}, or name the trusted commit with --base.`,
  );
}

/**
 * Head's own policy cannot say which branch is protected, or a patch could name its own. So the name
 * comes from the tips that the patch does not control, and else from the oldest policy in its history.
 */
export async function findProtectedBranch(
  repository: Repository,
  options: BaseOptions = {},
): Promise<ProtectedBranch> {
  const { heads = ["HEAD"], push } = options;
  const refs = await listRefs(repository);
  const remote = push?.remote ?? "origin";
  const tipOf = (branch: string): ProtectedBranch["tip"] => {
    const [local, tracking] = [`refs/heads/${branch}`, `refs/remotes/${remote}/${branch}`];
    const { upstream = "", checkedOut } = refs.get(local) ?? {};
    // A branch measured against itself would leave nothing to judge.
    const order =
      push || process.env.CI
        ? [tracking, upstream, local]
        : checkedOut
          ? [upstream, tracking, local]
          : [upstream, local, tracking];
    const ref = order.find((name) => refs.has(name));
    return ref === undefined ? undefined : { ref, commit: refs.get(ref)!.commit };
  };
  const usual = ["main", "master"];
  const witnesses = [
    ...["HEAD", ...usual].map((name) => refs.get(`refs/remotes/${remote}/${name}`)?.commit),
    ...(push?.tips.values() ?? usual.map((name) => tipOf(name)?.commit)),
  ];
  let branch: string | undefined;
  for (const commit of new Set(witnesses)) if (commit) branch ??= await readProtectedName(repository, commit);
  if (branch === undefined) {
    const names = await namesInHistory(repository, heads);
    branch = names.find(tipOf) ?? names.at(-1);
    if (branch === undefined) throw noPolicy(repository);
  }
  return { branch, tip: tipOf(branch) };
}

async function listRefs(repository: Repository): Promise<Map<string, Ref>> {
  const format = "--format=%(refname) %(objectname) %(upstream) %(HEAD)";
  const rows = (await repository.text(["for-each-ref", format, "refs/heads", "refs/remotes"])).split("\n");
  return new Map(
    rows.map((row) => {
      const [name = "", commit = "", upstream = "", mark] = row.split(" ");
      return [name, { commit, upstream, checkedOut: mark === "*" }];
    }),
  );
}

/** Each value that `branch` has had, oldest first. An old one may be a branch that was since renamed. */
async function namesInHistory(repository: Repository, heads: readonly string[]): Promise<string[]> {
  const tips: string[] = [];
  for (const head of heads) {
    const tip = await findCommit(repository, head);
    if (tip !== undefined) tips.push(tip);
  }
  if (tips.length === 0) return [];
  const commits = await repository.text([
    "rev-list",
    "--topo-order",
    "--reverse",
    ...tips,
    "--",
    POLICY_PATH,
  ]);
  const names = new Set<string>();
  let failure: unknown;
  for (const commit of commits.split("\n").filter(Boolean)) {
    const name = await readProtectedName(repository, commit).catch(
      (error: unknown) => void (failure = error),
    );
    if (name !== undefined) names.add(name);
  }
  if (names.size === 0 && failure !== undefined) throw failure;
  return [...names];
}
