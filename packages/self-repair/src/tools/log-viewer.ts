import { z } from "zod";
import { assertNotBundled, GateError } from "#core";
import { hideStateDirectory } from "../recorded.js";
import { scan, type ScanJob } from "../scan/index.js";
import { currentPolicy } from "../policy.js";
import { defineTool, type ToolContext } from "./definition.js";
import { findLogs } from "./log-files.js";
import { itemsNeeded, page, pagingParameters } from "./paging.js";
import { compile, searchParameters, showHit } from "./search.js";

const parameters = z.object({
  log: z.string().optional().describe("One of the logs. Default: all."),
  ...searchParameters,
  ...pagingParameters,
});

export const logViewer = defineTool(
  "log_viewer",
  "Read your own logs, rotated ones too. The first page holds the latest lines.",
  parameters,
  {
    errors: {
      summary: "the latest errors, with their stack traces",
      aliases: ["recent_errors"],
      run: (input, context) =>
        view(input, context, { find: "errors", context: input.context ?? 0 }, "No error is logged."),
    },
    search: {
      summary: "the latest lines that match a pattern, with context",
      aliases: ["grep", "find", "search_logs"],
      run: (input, context) =>
        view(input, context, { find: compile(input), context: input.context ?? 2 }, "No line matches."),
    },
    tail: {
      summary: "the last lines",
      aliases: ["last", "latest"],
      run: (input, context) => view(input, context, { find: "lines", context: 0 }, "The logs are empty."),
    },
  },
);

async function view(
  input: z.output<typeof parameters>,
  { repository, user }: ToolContext,
  job: Pick<ScanJob, "find" | "context">,
  empty: string,
): Promise<string> {
  if (user !== undefined) {
    throw new GateError(
      "The logs may hold other users' words, so only the operator's conversation reads them.",
      "Use tool_audit's action \"errors\", or ask the operator. A harness leaves `user` out of the operator's calls.",
    );
  }
  assertNotBundled("read logs");
  const { selfRepair } = await currentPolicy(repository);
  const files = await findLogs(repository.root, selfRepair.logs, input.log);
  if (files.length === 0) return "None of the logs that the policy names can be read yet.";
  const hits = await scan({ ...job, files, newest: true, max: itemsNeeded(input) }, repository.signal);
  // Paths are shortened before lines are cut, or they would fill each line of a stack trace.
  const short = (line: string): string => hideStateDirectory(repository, line);
  const items = hits.map((hit) =>
    showHit({ ...hit, before: hit.before.map(short), text: short(hit.text), after: hit.after.map(short) }),
  );
  return page(items, input, { empty, reversed: true });
}
