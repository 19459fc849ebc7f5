import { defineCommand, EXIT } from "../command.js";
import { ALL_FINDINGS, CACHE, ENTRY } from "../options.js";
import { describeEntryPoints } from "../report/entry-points.js";
import { renderAs, REPORT_FORMATS } from "../report/formats.js";
import { describeScope, surestFirst } from "../report/orphans.js";

export const orphans = defineCommand({
  usage: "orphans",
  summary: "List the code that no production entry point reaches",
  options: {
    base: { type: "string", describe: "Report only the orphans that are new since this revision" },
    head: {
      type: "string",
      describe: "The revision to read (default: the working directory; with --base, HEAD)",
    },
    all: ALL_FINDINGS,
    entry: ENTRY,
    cache: CACHE,
  },
  formats: REPORT_FORMATS,
  async run({ args: { base, head, entry, cache, all }, cwd, format, signal }) {
    const { reportOrphans, ORPHAN_REPORT_RULES: rules } = await import("#fitness-gate/orphans");
    const found = await reportOrphans({ cwd, base, head, entries: entry, relative: true, cache, signal });
    const report = {
      ...found.report,
      notices: [...found.report.notices, ...describeEntryPoints(found.entries)],
    };
    // Status 3 would ask for an approval, which only a full verdict can get.
    const status = report.verdict === "review" ? EXIT.reject : EXIT[report.verdict];
    const screen = { ...found.report, findings: surestFirst(report.findings) };
    const options = { all, rules, preface: describeScope(found, all), countsConsequences: true };
    return {
      status,
      json: report,
      text: () => renderAs(format, format === "text" ? screen : report, options),
    };
  },
});
