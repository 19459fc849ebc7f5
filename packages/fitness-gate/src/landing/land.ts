import {
  cannotJudge,
  findCommit,
  GateError,
  isAncestor,
  mask,
  openRepository,
  resolveCommit,
  resolvePatch,
  type Patch,
  type Repository,
} from "#core";
import { Ledger } from "#ledger";
import { findBase } from "../base.js";
import { judgePatch, type JudgeOptions } from "../chain/judge.js";
import { findActor, type VerdictData } from "../record.js";
import type { Report } from "../report.js";
import type { GateOptions } from "../run-gate.js";
import { reportOf } from "../verdict/verdict.js";
import { createCommit } from "./commits.js";
import {
  assertKernelCurrent,
  assertNotReverted,
  isUnjudged,
  lockLanding,
  refuseOverLimit,
} from "./guards.js";
import type { LandingEntry } from "./journal.js";
import { finishInterruptedLanding, moveBranch } from "./move.js";
import { changesBetween } from "./worktrees.js";

export interface LandingOptions extends Pick<
  GateOptions,
  "cwd" | "actor" | "checks" | "signal" | "onProgress"
> {
  /** Why, for the ledger and for a merge commit. */
  reason: string;
}

export interface LandOptions extends LandingOptions {
  /** The branch, or any other revision, to land. */
  branch: string;
}

/** The report of the last judgement, and what came of it. */
export interface Landing extends Report {
  landed: boolean;
  /** The protected branch's new tip, which is the report's `head`. */
  commit?: string;
}

export interface Proposal {
  /** How the ledger names it. */
  source: string;
  head: string;
  reverts?: string;
  /** What `judgeProposal` gave in this process. It stands for the judgement, unless the branch has moved since. */
  judged?: Report;
  /** Called after the last judgement. If it throws, the branch stays where it is. */
  beforeMove?: () => Promise<void>;
}

interface Attempt {
  repository: Repository;
  proposal: Proposal;
  branch: string;
  judging: JudgeOptions & { reason: string };
  started: number;
}

const ATTEMPTS = 5;

/** Judges a branch, and moves the protected branch to exactly what was judged. Only an abort throws. */
export function land(options: LandOptions): Promise<Landing> {
  return landProposal(options, async (repository) => {
    const { branch: source } = options;
    if (typeof source !== "string") throw new GateError("No branch was named.", "Pass `branch`.");
    // git would prefer a tag of the same name.
    const head = await findCommit(repository, `refs/heads/${source}`);
    return { source, head: head ?? (await resolveCommit(repository, source)) };
  });
}

/** Judges the very commit that would land on `base`, and lands nothing. */
export async function judgeProposal(
  repository: Repository,
  proposal: Proposal,
  { base, ...judging }: Attempt["judging"] & { base: string },
): Promise<Report> {
  const { branch } = await findBase(repository, { heads: [proposal.head] });
  const patch = await resolvePatch(repository, { base, head: proposal.head });
  return judgePatch(await asFastForward(patch, { proposal, branch, judging }), judging);
}

/** The one path by which the protected branch moves. `propose` is called under the lock. */
export async function landProposal(
  options: LandingOptions,
  propose: (repository: Repository) => Promise<Proposal>,
): Promise<Landing> {
  const { cwd = process.cwd(), reason, checks, signal, onProgress } = options;
  const started = performance.now();
  try {
    if (typeof reason !== "string" || reason.trim() === "") {
      throw new GateError("A landing needs a reason.", "Say why the change is made, with --reason.");
    }
    const repository = await openRepository(cwd, { signal });
    const judging = {
      checks,
      onProgress,
      reason,
      actor: options.actor ?? (await findActor(repository)),
    };
    const lock = await lockLanding(repository, onProgress);
    try {
      await finishInterruptedLanding(repository);
      const proposal = await propose(repository);
      for (let tries = 0; tries < ATTEMPTS; tries++) {
        const { branch, tip } = await findBase(repository, { heads: [proposal.head] });
        const landing = await attempt({ repository, proposal, branch, judging, started }, tip.commit);
        if (landing) return landing;
        onProgress?.({ check: "land", message: `${branch} has moved; judging again` });
      }
      throw new GateError(
        `The protected branch moved during each of ${ATTEMPTS} judgements.`,
        "Find what else writes to it, then try again.",
      );
    } finally {
      lock.release();
    }
  } catch (error) {
    signal?.throwIfAborted();
    return notLanded(mask(reportOf(cannotJudge(error))));
  }
}

/** Gives `undefined` when the branch moved meanwhile. */
async function attempt(context: Attempt, trusted: string): Promise<Landing | undefined> {
  const { repository, proposal, branch, judging } = context;
  const base = await findCommit(repository, `refs/heads/${branch}`);
  if (base === undefined) {
    throw new GateError(
      `There is no local branch "${branch}" to move.`,
      `Create it: git branch ${branch} ${trusted}`,
    );
  }
  const proposed = await resolvePatch(repository, { base, head: proposal.head });
  if (proposed.commits.length === 0 || (proposal.reverts && proposed.before === proposed.after)) {
    assertNotReverted(repository, proposal.source, proposal.head);
    const notices = [`There is nothing to land: ${branch} already holds ${proposal.source}.`];
    const empty = { version: 1, verdict: "approve", partial: false, durationMs: 0 } as const;
    return notLanded({ ...empty, base, head: proposal.head, checks: [], findings: [], notices });
  }
  // Otherwise a commit made directly on the local branch could bring the policy that judges the patch.
  if (await isUnjudged(repository, base, trusted)) {
    const own = await judgePatch(await resolvePatch(repository, { base: trusted, head: base }), judging);
    const notice = `These findings are about commits that the local ${branch} already holds and its upstream lacks.`;
    if (own.verdict !== "approve") return notLanded({ ...own, notices: [...own.notices, notice] });
  }
  // Only now is the local policy trusted, with its limit and the command that it gives for alerts.
  const overLimit = await refuseOverLimit(repository, base, judging);
  if (overLimit) return notLanded(overLimit);
  const judged = proposal.judged?.base === base ? proposal.judged : undefined;
  const patch = judged
    ? await resolvePatch(repository, { base, head: judged.head! })
    : await asFastForward(proposed, context);
  await assertKernelCurrent(repository, { branch, local: base, upstream: trusted }, patch.head);
  const report = judged ?? (await judgePatch(patch, judging));
  if (base !== trusted && !(await isAncestor(repository, trusted, patch.head))) {
    report.notices.push(
      `The local ${branch} lacks commits of its upstream, and was judged without them. Pull before you push.`,
    );
  }
  return report.verdict === "approve" ? move(context, base, patch, report) : notLanded(report);
}

/** A merge commit is made before the judgement, so that the judged commit is the very one that lands. */
async function asFastForward(
  patch: Patch,
  { proposal, branch, judging }: Pick<Attempt, "proposal" | "branch" | "judging">,
): Promise<Patch> {
  const { repository, base, head, after: tree } = patch;
  if (patch.fastForward || patch.conflicts || patch.commits.length === 0) return patch;
  const subject = `Merge ${proposal.source} into ${branch}`;
  const merge = await createCommit(repository, {
    tree,
    parents: [base!, head],
    subject,
    body: judging.reason,
  });
  return { ...patch, head: merge, commits: [...patch.commits, merge], fastForward: true };
}

async function move(
  context: Attempt,
  base: string,
  patch: Patch,
  report: Report,
): Promise<Landing | undefined> {
  const { repository, proposal, branch, judging, started } = context;
  const { head: commit, after: tree } = patch;
  const { source, head, reverts } = proposal;
  const verdict = new Ledger(repository.stateDir)
    .list<VerdictData>({ kind: "verdict", subject: tree, newestFirst: true, limit: 50 })
    .find(
      ({ status, data }) =>
        status === "approve" && !data.partial && data.head === commit && data.base === base,
    );
  if (!verdict)
    throw new GateError(
      "The verdict is not in the ledger, so nothing lands.",
      report.notices.join(" ") || "Run `fitness-gate log verify`.",
    );
  const changes = await changesBetween(repository, patch.before, tree);
  const entry: LandingEntry = {
    kind: "landing",
    durable: true,
    subject: commit,
    status: reverts ? "reverted" : "landed",
    ref: verdict.id,
    actor: judging.actor,
    reason: judging.reason,
    durationMs: performance.now() - started,
    data: { branch, source, head, reverts, base, tree, files: changes.slice(0, 200).map(({ path }) => path) },
  };
  await proposal.beforeMove?.();
  const { moved, notices } = await moveBranch(repository, entry, changes);
  return moved ? { ...report, notices: [...report.notices, ...notices], landed: true, commit } : undefined;
}

function notLanded(report: Report): Landing {
  return { ...report, landed: false };
}
