import { relative } from "node:path";
import { GateError, openRepository, printable, printableLines, type Repository } from "#core";
import { EXIT, type Call, type Outcome } from "../command.js";
import { confirm } from "../confirm.js";
import { userPath } from "../kernel/arguments.js";
import { paint } from "../style.js";
import { planHooks } from "./hooks.js";
import { nextSteps } from "./next-steps.js";
import { findOwner } from "./owner.js";
import type { Change } from "./plan.js";
import { planPolicy } from "./policy.js";
import { planSigners } from "./signers.js";

interface Args {
  key?: string;
  principal?: string;
  yes?: boolean;
  dryRun?: boolean;
  run: boolean;
}

export async function init({ args, cwd, format, signal, progress }: Call<Args>): Promise<Outcome> {
  const repository = await openRepository(cwd, { signal });
  if (repository.bare) {
    throw new GateError(
      "This repository has no working tree.",
      "Run init in a clone. A server needs only hooks/pre-receive.",
    );
  }
  const owner = await findOwner(repository, {
    key: args.key && userPath(cwd, args.key),
    principal: args.principal,
  });
  // Whatever can refuse comes before the first scenario, which may take a build.
  const signers = await planSigners(repository, owner, args.key !== undefined);
  const hooks = await planHooks(repository);
  const policy = await planPolicy(repository, { run: args.run && !args.dryRun, onProgress: progress });
  progress("");
  const changes = [policy, signers, hooks].flatMap((plan) => plan.changes);
  const notices = [policy, signers, hooks].flatMap((plan) => plan.notices);
  let shown = changes.flatMap((change) => describe(repository, change));
  const outcome = (status: number, written: boolean, closing: string[]): Outcome => ({
    status,
    json: {
      version: 1,
      written,
      changes: changes.map(({ path, summary, preview }) => ({
        file: path && relative(repository.root, path),
        summary,
        content: preview,
      })),
      notices,
    },
    text: () =>
      [shown, ...notices.map(noticeLines), closing]
        .flatMap((it) => (it.length > 0 ? [it.join("\n")] : []))
        .join("\n\n"),
  });

  if (changes.length === 0) return outcome(0, false, ["The gate is set up here; there is nothing to write."]);
  if (args.dryRun) return outcome(0, false, ["Nothing was written."]);
  if (!args.yes && process.stdin.isTTY && format === "text") {
    process.stdout.write(`${shown.join("\n")}\n\n`);
    shown = [];
    if (!(await confirm("Go ahead?", signal))) return outcome(EXIT.reject, false, ["Nothing was written."]);
  }
  for (const change of changes) await change.apply();
  return outcome(0, true, [
    "Done.",
    ...(owner && signers.ownerIsListed ? await nextSteps(repository, changes, owner) : []),
  ]);
}

function describe({ root }: Repository, { path, summary, preview }: Change): string[] {
  const title = paint("bold", summary) + (path ? `: ${paint("cyan", printable(relative(root, path)))}` : "");
  return [title, ...(preview ? printableLines(preview.trimEnd()).map((line) => `    ${line}`) : [])];
}

function noticeLines(notice: string): string[] {
  return printableLines(notice).map((line, at) =>
    at === 0 ? `${paint("yellow", "Note:")} ${line}` : `    | ${line}`,
  );
}
