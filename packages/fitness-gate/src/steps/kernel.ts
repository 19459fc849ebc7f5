import { listSome, plural } from "#core";
import { judgeKernel, type KernelVerdict } from "#signed-kernel-guard";
import type { KernelContext, KernelResult } from "../step.js";

export async function kernelStep({ patch, trustedCommit }: KernelContext): Promise<KernelResult> {
  const judgement = await judgeKernel(patch, { trustedCommit });
  const { findings, changed, grants, bootstrap } = judgement;
  return {
    findings,
    summary: summarise(judgement),
    details: { changed, grants, bootstrap },
    approved: (all) => judgement.approved(all),
  };
}

function summarise({ accepted, bootstrap, changed, grants }: KernelVerdict): string {
  const subject = bootstrap
    ? "first policy"
    : changed.length === 0
      ? "kernel unchanged"
      : `${plural(changed.length, "protected path")} changed`;
  const people = [...new Set(grants.map(({ principal }) => principal))];
  return accepted && people.length > 0 ? `${subject}, signed by ${listSome(people)}` : subject;
}
