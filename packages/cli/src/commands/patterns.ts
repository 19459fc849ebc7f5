import { defineCommand } from "../command.js";
import { SINCE, USER } from "../options.js";
import { renderPatterns } from "../report/patterns.js";

export const patterns = defineCommand({
  usage: "patterns",
  summary: "Show the tasks, refusals and tool errors that recur, and draft their skills",
  options: { since: SINCE, user: USER },
  async run({ args, cwd, signal }) {
    const { openWorkspace, reportPatterns } = await import("#evolution");
    const workspace = await openWorkspace({ cwd, signal, user: args.user });
    const report = await reportPatterns(workspace, args.since);
    return {
      status: 0,
      json: { version: 1, ...report },
      text: () => renderPatterns(report, workspace.settings.patternSize),
    };
  },
});
