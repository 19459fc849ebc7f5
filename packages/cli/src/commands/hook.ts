import { openRepository, readSetting } from "#core";
import type { CheckName } from "#fitness-gate";
import { defineCommand, EXIT, type Option } from "../command.js";
import { BASE, ONLY, splitCommas } from "../options.js";
import { checkProgress } from "../progress.js";
import { readRefUpdates } from "../protocols/git-hook.js";
import { addLessons } from "../report/lessons.js";
import { renderRefs } from "../report/refs.js";

const BRANCH = {
  type: "string",
  describe: "The protected branch (default: the one that the policy names)",
} satisfies Option;

const prePush = defineCommand({
  usage: "pre-push [remote] [url]",
  summary: "Judge a push before it leaves; reads git's protocol from standard input",
  options: {
    branch: BRANCH,
    only: { ...ONLY, describe: `${ONLY.describe} (default: git's fitness-gate.only)` },
  },
  async run({ args, cwd, signal, progress }) {
    const { judgePush, reportPush } = await import("#fitness-gate");
    const updates = await readRefUpdates("pre-push", signal);
    const repository = await openRepository(cwd, { signal });
    const setting = await readSetting(repository, "fitness-gate.only");
    const only = splitCommas<CheckName>(args.only ?? (setting === undefined ? undefined : [setting]));
    const refs = await judgePush(
      repository,
      { remote: args.remote ?? "origin", branch: args.branch?.replace(/^refs\/heads\//, ""), updates },
      { only, onProgress: checkProgress(progress) },
    );
    for (const ref of refs) ref.report &&= await addLessons(ref.report, cwd, signal);
    const { report, outcome } = reportPush(refs);
    const text = (await renderRefs(refs)) || "fitness-gate: the push is empty, so there is nothing to judge.";
    return { status: EXIT[outcome], json: report, text: () => text };
  },
});

const preReceive = defineCommand({
  usage: "pre-receive",
  summary: "Judge a push on the server, executing nothing; reads git's protocol from standard input",
  options: {
    branch: BRANCH,
    "trusted-commit": { type: "string", describe: "Full id of a commit whose ancestors are not judged" },
  },
  async run({ args: { branch, trustedCommit }, cwd, signal }) {
    const { judgeReceive, reportPush, withServerSettings } = await import("#fitness-gate");
    const updates = await readRefUpdates("pre-receive", signal);
    const repository = await openRepository(cwd, { signal, quarantine: true });
    const settings = await withServerSettings(repository, { branch, trustedCommit });
    const refs = await judgeReceive(repository, updates, settings);
    const { report, outcome } = reportPush(refs);
    const judged = refs.filter((ref) => ref.report);
    const text = (await renderRefs(judged)) || "fitness-gate: no protected branch moves: nothing to judge.";
    return { status: EXIT[outcome], json: report, text: () => text };
  },
});

const stop = defineCommand({
  usage: "stop",
  summary: "Judge the working tree when a coding agent ends its turn",
  options: {
    base: BASE,
    only: ONLY,
    "max-refusals": { type: "number", default: 3, describe: "Identical refusals before a person is told" },
    timeout: {
      type: "number",
      default: 570,
      describe: "The time limit in seconds; keep it below the harness's own",
    },
  },
  async run({ args: { base, only, maxRefusals, timeout }, cwd, signal }) {
    const { answerStop } = await import("../protocols/stop-hook.js");
    const reply = await answerStop({
      cwd,
      signal,
      base,
      only: splitCommas<CheckName>(only),
      maxRefusals,
      timeout,
    });
    // The status is always 0. To a harness, 1 means "carry on" and 2 "refuse, however often".
    return { status: 0, json: reply, text: () => JSON.stringify(reply) };
  },
});

const edit = defineCommand({
  usage: "edit",
  summary: "Tell a coding agent what the kernel is, and refuse its edits of the kernel before they are made",
  async run({ cwd, signal }) {
    const { answerEdit } = await import("../protocols/edit-hook.js");
    const reply = await answerEdit({ cwd, signal });
    return { status: 0, json: reply, text: () => JSON.stringify(reply) };
  },
});

export const hook = defineCommand({
  usage: "hook",
  summary: "Answer a git hook or an agent harness",
  subcommands: [prePush, stop, edit, preReceive],
});
