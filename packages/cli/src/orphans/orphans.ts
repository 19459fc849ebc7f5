import { blocks, listSome, plural, type Finding } from "#core";
import type { Policy, Report } from "#fitness-gate";
import {
  judgeOrphans,
  openSubject,
  type EntryPoint,
  type OrphanResult,
  type Subject,
} from "#orphan-detector";
import { EXIT, type Call, type Outcome } from "../command.js";
import { entriesOf, policyIn } from "./settings.js";

interface Args {
  base?: string;
  head?: string;
  entry?: string[];
  all?: boolean;
  cache: boolean;
}

const SEVERITIES = ["reject", "review", "note"];
const MOST_LISTED = 8;

export async function orphans({ args, cwd, format, signal }: Call<Args>): Promise<Outcome> {
  const started = performance.now();
  const subject = await openSubject({ ...args, cwd, signal });
  const policy = await policyIn(subject.tree.snapshot);
  const result = await judge(subject, entriesOf(subject, args.entry, policy), policy);
  const findings = SEVERITIES.flatMap((severity) => result.findings.filter((it) => it.severity === severity));
  const report = reportOf(subject, { ...result, findings }, Math.round(performance.now() - started));
  const text =
    format === "json" ? "" : await (await import("../report/formats.js")).renderAs(format, report, args);
  return { status: findings.some(blocks) ? EXIT.reject : EXIT.approve, json: report, text: () => text };
}

async function judge(
  subject: Subject,
  entries: string[] | undefined,
  policy: Policy | undefined,
): Promise<OrphanResult> {
  if (!policy) return judgeOrphans(subject, { entries });
  const { applyPolicy, rootsOf } = await import("#fitness-gate");
  const basePolicy =
    subject.change && entries === policy.entries ? await policyIn(subject.change.before.snapshot) : undefined;
  const result = await judgeOrphans(subject, {
    ...rootsOf(policy),
    entries,
    baseEntries: basePolicy?.entries,
  });
  // From a subfolder, or without the run-time checks, a waiver may cover what is not seen here.
  const answered = subject.folder === "" ? ["orphans"] : [];
  return {
    ...result,
    findings: applyPolicy(result.findings, policy, { now: new Date(), standing: result.standing, answered }),
  };
}

function reportOf(
  { change }: Subject,
  { findings, entries, files }: OrphanResult,
  durationMs: number,
): Report {
  const worst: Finding | undefined = findings.find(blocks);
  const summary =
    entries.length === 0
      ? "no entry point, and no source or manifest to judge"
      : plural(files.length, "production file");
  const status = worst ? "failed" : entries.length === 0 ? "skipped" : "passed";
  const { base, head, commits, conflicts } = change?.patch ?? {};
  return {
    version: 1,
    verdict: !worst ? "approve" : worst.severity === "reject" ? "reject" : "review",
    ...(change && { base, head }),
    partial: change !== undefined,
    checks: [{ name: "orphans", status, summary, durationMs, details: { entries, files: files.length } }],
    findings,
    notices: [
      ...(commits?.length === 0 ? ["There is nothing to judge: base already holds head."] : []),
      ...(conflicts ? ["Head conflicts with base, so it is judged against their merge base."] : []),
      ...describeEntries(entries),
    ],
    durationMs,
  };
}

function describeEntries(entries: readonly EntryPoint[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const { file, reason } of entries) if (!byReason.get(reason)?.push(file)) byReason.set(reason, [file]);
  if (byReason.size === 0) return [];
  if (byReason.has("given")) return [`Entry points: ${listSome(byReason.get("given")!, 5)}`];
  const lines = [...byReason].map(([reason, files]) => `  ${listSome(files, 2)}  (${reason})`);
  const rest =
    lines.length > MOST_LISTED ? [`  ${lines.length - MOST_LISTED} more; --format json lists them all.`] : [];
  return ["Inferred entry points (--entry GLOB replaces them):", ...lines.slice(0, MOST_LISTED), ...rest];
}
