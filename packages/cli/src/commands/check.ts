import type { CheckName } from "#fitness-gate";
import { defineCommand, EXIT } from "../command.js";
import { ALL_FINDINGS, BASE, CACHE, ONLY, splitCommas } from "../options.js";
import { checkProgress } from "../progress.js";
import { renderAs, REPORT_FORMATS } from "../report/formats.js";
import { addLessons } from "../report/lessons.js";

export const check = defineCommand({
  usage: "check",
  summary: "Judge a patch: HEAD, as it would merge into the protected branch",
  options: {
    base: BASE,
    head: { type: "string", describe: "The revision to judge (default: HEAD)" },
    only: ONLY,
    worktree: { type: "boolean", describe: "Judge uncommitted work too" },
    pushed: { type: "boolean", describe: "Judge it as a push, which may hold several landings in turn" },
    all: ALL_FINDINGS,
    cache: CACHE,
  },
  formats: REPORT_FORMATS,
  async run({ args, cwd, format, signal, progress }) {
    const { runGate } = await import("#fitness-gate");
    const { base, head, worktree, pushed, cache } = args;
    const only = splitCommas<CheckName>(args.only);
    const onProgress = checkProgress(progress);
    const judged = await runGate({ cwd, base, head, worktree, pushed, only, cache, signal, onProgress });
    const report = await addLessons(judged, cwd, signal);
    return { status: EXIT[report.verdict], json: report, text: () => renderAs(format, report, args) };
  },
});
