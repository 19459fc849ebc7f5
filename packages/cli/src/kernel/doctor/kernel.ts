import { listSome, plural, SIGNERS_PATH, SYMLINK, type Snapshot } from "#core";
import type { KernelLeak } from "#fitness-gate";
import {
  APPROVAL_NAMESPACE,
  forbidsSymlink,
  kernelMatcher,
  restriction,
  type Signer,
} from "#signed-kernel-guard";
import { GUARDED_AHEAD } from "../../init/propose-kernel.js";
import type { Diagnosis } from "./diagnosis.js";

const NOTICE_MS = 30 * 86_400_000;

export function diagnoseSigners(signers: readonly Signer[]): Diagnosis {
  const usable = (namespace: string, time: number): number =>
    signers.filter((signer) => !restriction(signer, namespace, new Date(time))).length;
  const answer = (status: Diagnosis["status"], message: string, fix?: string): Diagnosis => ({
    name: "signers",
    status,
    message,
    fix,
  });
  const now = Date.now();
  const addKey = "List a person's key with `fitness-gate signers add`.";
  if (usable("git", now) + usable(APPROVAL_NAMESPACE, now) === 0) {
    return answer("problem", `${SIGNERS_PATH} lists no key that can sign today.`, addKey);
  }
  if (usable(APPROVAL_NAMESPACE, now) === 0) {
    return answer(
      "warning",
      "No listed key may sign approvals.",
      `Add ${APPROVAL_NAMESPACE} to its namespaces.`,
    );
  }
  if (usable(APPROVAL_NAMESPACE, now + NOTICE_MS) === 0) {
    return answer(
      "warning",
      "Every listed key expires within 30 days, and the kernel would then be frozen.",
      addKey,
    );
  }
  const names = listSome([...new Set(signers.map(({ principal }) => principal))]);
  const spare = signers.length === 1 ? " A second one would survive the loss of the first." : "";
  return answer("ok", `${plural(signers.length, "key")} listed: ${names}.${spare}`);
}

export function diagnoseKernel({ files }: Snapshot, patterns: readonly string[]): Diagnosis {
  const kernel = kernelMatcher(patterns);
  const paths = [...files.keys()];
  const links = paths.filter((path) => files.get(path)?.mode === SYMLINK && forbidsSymlink(kernel, path));
  if (links.length > 0) {
    const message = `The kernel holds symbolic links, whose targets can change unsigned: ${listSome(links)}.`;
    return { name: "kernel", status: "problem", message, fix: "Replace each with its target.", files: links };
  }
  const always = kernelMatcher([]);
  const ordinary = paths.filter((path) => !always.covers(path));
  const protectedBy = (some: readonly string[]): string[] => {
    const matcher = kernelMatcher(some);
    return ordinary.filter((path) => matcher.covers(path) || matcher.pointers(path).length > 0);
  };
  const idle = patterns
    .filter((it) => !GUARDED_AHEAD.includes(it))
    .filter((it) => !it.startsWith("!") && !always.covers(it) && !protectedBy([it])[0]);
  if (idle.length > 0) {
    const message = `No file matches ${listSome(idle)} in \`kernel\`.`;
    return {
      name: "kernel",
      status: "warning",
      message,
      fix: "Correct the pattern, unless it guards a future path.",
    };
  }
  const message = `${plural(protectedBy(patterns).length, "file")} protected, besides the gate's own.`;
  return { name: "kernel", status: "ok", message };
}

export function diagnoseLeaks(leaks: readonly KernelLeak[]): Diagnosis {
  if (leaks.length === 0)
    return { name: "leaks", status: "ok", message: "The kernel imports no unprotected file." };
  const shown = listSome(
    leaks.map(({ file, through }) => `${file} (from ${through.at(-1)})`),
    10,
  );
  return {
    name: "leaks",
    status: "warning",
    message: `The kernel imports ${plural(leaks.length, "unprotected file")}: ${shown}.`,
    fix: "Add each to `kernel`, or drop the import. Until then, a patch that edits one needs a person's approval.",
    files: leaks.map(({ file }) => file),
  };
}
