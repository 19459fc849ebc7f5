import {
  blocks,
  findCommit,
  GateError,
  isAncestor,
  openRepository,
  plural,
  printable,
  resolvePatch,
  type Patch,
  type Repository,
} from "#core";
import { findProtectedBranch } from "#fitness-gate";
import { Ledger } from "#ledger";
import { judgeKernel, proposeApproval } from "#signed-kernel-guard";
import { EXIT, type Call, type Outcome } from "../../command.js";
import { confirmSigning } from "../../confirm.js";
import { parseExpiry } from "../arguments.js";
import { drawUpAgenda, type Agenda } from "./agenda.js";
import { advanceBranch, commitApproval } from "./commit.js";
import { chooseKey } from "./key.js";
import { renderLimits, renderReview } from "./review.js";

interface Args {
  key?: string;
  base?: string;
  allow?: string[];
  expires: string;
  reason?: string;
  yes?: boolean;
}

export async function approve(call: Call<Args>): Promise<Outcome> {
  const started = performance.now();
  const { args, format, signal } = call;
  const expires = parseExpiry(args.expires);
  const patch = await currentPatch(call);
  const { repository } = patch;
  const agenda = await drawUpAgenda(patch, args.allow?.flatMap((list) => list.split(",")) ?? []);
  const proposal = await proposeApproval(patch, { findings: agenda.cleared, expires });
  const kernel = proposal.kernelChanges.map(({ path }) => path);
  const { cleared, remaining, hasRun } = agenda;
  const facts = { version: 1, kernel, findings: cleared, remaining, runTimeFindingsKnown: hasRun };
  if (!agenda.kernelRefused && kernel.length === 0 && cleared.length === 0) {
    return { status: 0, json: { ...facts, approved: false }, text: () => nothingToApprove(patch, agenda) };
  }

  const sign = await chooseKey(call, proposal);
  (format === "json" ? process.stderr : process.stdout).write(await renderReview(patch, agenda, proposal));
  if (!args.yes && !(await confirmSigning(signal))) {
    return { status: EXIT.reject, json: { ...facts, approved: false }, text: () => "Nothing was signed." };
  }
  // ssh-keygen's own request for a touch goes to a pipe.
  if (proposal.signers.some(({ type }) => type.startsWith("sk-"))) {
    process.stderr.write("If your key is a FIDO token, touch it now.\n");
  }
  const { content, principal, fingerprint } = await sign();
  const subject = describeSubject(kernel.length, cleared.length);
  const message = {
    subject: `Approve ${subject}`,
    body: `${args.reason ?? ""}\n\nApproved-by: ${principal}`.trim(),
  };
  const edit = { path: proposal.path, content, removed: agenda.superseded };
  const commit = await commitApproval(repository, patch.head, edit, message);
  await assertAccepted(patch, commit.id);

  const record = { file: proposal.path, fingerprint, expires: expires.toISOString() };
  const findings = cleared.map(({ rule, file, symbol }) => ({ rule, file, symbol }));
  new Ledger(repository.stateDir).append({
    kind: "approval",
    actor: principal,
    reason: args.reason,
    subject: commit.id,
    status: "approved",
    durationMs: Math.round(performance.now() - started),
    data: { ...record, base: patch.base, head: patch.head, kernel, findings },
    durable: true,
  });
  await advanceBranch(repository, commit);
  return {
    status: 0,
    json: { ...facts, ...record, approved: true, principal, commit: commit.id },
    text: () =>
      `${printable(principal)} approved ${subject}, in commit ${commit.id.slice(0, 12)}.\n` +
      `It must land before ${record.expires.slice(0, 16).replace("T", " ")} UTC.`,
  };
}

async function currentPatch({ args, cwd, signal }: Call<Args>): Promise<Patch> {
  const repository = await openRepository(cwd, { signal });
  if (repository.bare) throw new GateError("This repository has no working tree.", "Approve in a clone.");
  if (await findCommit(repository, "MERGE_HEAD")) {
    throw new GateError("A merge is under way.", "Commit or abort it, then approve.");
  }
  return resolvePatch(repository, { base: args.base ?? (await defaultBase(repository)), head: "HEAD" });
}

/** Landings that are not pushed yet count: `land` starts from them, and needs their approvals kept. */
async function defaultBase(repository: Repository): Promise<string | undefined> {
  const { branch, tip } = await findProtectedBranch(repository);
  const local = await findCommit(repository, `refs/heads/${branch}`);
  if (!tip || !local || local === tip.commit) return tip?.commit;
  const hasLanded = new Ledger(repository.stateDir).latest({ kind: "landing", subject: local });
  const isAhead = hasLanded && (await isAncestor(repository, tip.commit, local));
  return isAhead && !(await isAncestor(repository, "HEAD", local)) ? local : tip.commit;
}

function nothingToApprove(patch: Patch, agenda: Agenda): string {
  if (patch.commits.length === 0) {
    return "Nothing to approve: base already holds this branch's commits. --base names an earlier one.";
  }
  return `${renderLimits(agenda)}Nothing to approve: the kernel is unchanged, and no finding awaits a person.`;
}

function describeSubject(paths: number, findings: number): string {
  const parts = [paths > 0 && plural(paths, "kernel change"), findings > 0 && plural(findings, "finding")];
  return parts.filter(Boolean).join(" and ") || "a history that leaves the kernel as it was";
}

/** An approval that would leave the kernel check failing is not worth a commit. */
async function assertAccepted({ repository, base }: Patch, head: string): Promise<void> {
  const { findings } = await judgeKernel(await resolvePatch(repository, { base, head }));
  const refusal = findings.find(blocks);
  if (refusal) throw new GateError(`An approval would not be enough. ${refusal.message}`, refusal.fix);
}
