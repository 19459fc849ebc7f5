import { defineCommand, EXIT, type Outcome } from "../command.js";
import { confirm } from "../confirm.js";
import { splitCommas } from "../options.js";
import { initReport, renderChanges, renderDone, renderNotices } from "../report/init.js";

export const init = defineCommand({
  usage: "init",
  summary: "Write a policy, the signers, a first scenario and the pre-push hook",
  options: {
    key: { type: "string", describe: "Your SSH public key (default: git's signing key, else one in ~/.ssh)" },
    principal: { type: "string", describe: "Your name among the signers (default: git's user.email)" },
    harness: {
      type: "string",
      array: true,
      describe: "Also install the hooks of claude, codex, gemini, cursor or copilot",
    },
    yes: { type: "boolean", describe: "Write without asking (the default when there is no terminal)" },
    "dry-run": { type: "boolean", describe: "Show what would be written; run and write nothing" },
    run: {
      type: "boolean",
      default: true,
      describe: "Build the project, record a first scenario and try the tests; --no-run skips that",
    },
  },
  async run({ args, cwd, format, signal, progress }) {
    const { applyInit, planInit } = await import("#setup");
    const { key, principal, dryRun, yes } = args;
    const plan = await planInit({
      cwd,
      signal,
      key,
      principal,
      harnesses: splitCommas(args.harness),
      run: args.run && !dryRun,
      onProgress: progress,
    });
    progress("");
    const asks = plan.changes.length > 0 && !dryRun && !yes && process.stdin.isTTY && format === "text";
    const outcome = (status: number, written: boolean, closing: string): Outcome => ({
      status,
      json: initReport(plan, written),
      text: () =>
        [asks ? "" : renderChanges(plan), renderNotices(plan), closing].filter(Boolean).join("\n\n"),
    });

    if (plan.changes.length === 0)
      return outcome(0, false, "The gate is set up here; there is nothing to write.");
    if (dryRun) return outcome(0, false, "Nothing was written.");
    if (asks) {
      process.stdout.write(`${renderChanges(plan)}\n\n`);
      if (!(await confirm("Go ahead?", signal))) return outcome(EXIT.reject, false, "Nothing was written.");
    }
    return outcome(0, true, renderDone(await applyInit(plan, { signal })));
  },
});
