import { GateError, type Model } from "#core";
import { findActor, openGoverned, type Check } from "#fitness-gate";
import { Ledger, type CallEntry, type ToolOutput } from "#ledger";
import { readCallOptions, type CallArguments } from "./call-options.js";
import { runRecorded, type CallRequest, type ToolResult } from "./recorded.js";
import { checkReply } from "./sources/check.js";
import { filterReply, type FilteredReply, type FilterOptions } from "./sources/filter.js";
import type { ReplyOptions, SourceCheck } from "./sources/types.js";
import { codebaseSearch } from "./tools/codebase-search.js";
import type { AddLessons, Confirm, Definition } from "./tools/definition.js";
import { logViewer } from "./tools/log-viewer.js";
import { selfControl } from "./tools/self-control.js";
import { selfModify } from "./tools/self-modify.js";
import { toolAudit } from "./tools/tool-audit.js";
import { currentPolicy } from "./policy.js";
import { wrapTool, type WrapOptions, type WrappedTool } from "./wrap.js";

export interface SelfRepairOptions {
  /** A directory of the repository, or of a checkout that `supervise` made. Default: the current one. */
  cwd?: string;
  /** Asks a person. Without it, whatever needs confirming is refused. */
  confirm?: Confirm;
  /** Who the ledger names. Default: `FITNESS_GATE_ACTOR`, else git's committer. */
  actor?: string;
  /** The harness's own checks, which `self_modify` adds to the gate's. */
  checks?: readonly Check[];
  /** Pass `withLessons` of fitness-gate/evolution, and the refusals of `self_modify` show lessons. */
  withLessons?: AddLessons;
  /** For `filterReply`: says whether a tagged call supports its statement. Evolution takes the same function. */
  model?: Model;
}

export interface Tool extends Pick<Definition, "name" | "description" | "inputSchema" | "readOnly"> {
  /** Never throws: a refusal or a failure is a result. */
  readonly call: (input: unknown, ...options: CallArguments) => Promise<ToolResult>;
}

export interface SelfRepair {
  readonly tools: readonly Tool[];
  /** Calls one of `tools` by name. */
  readonly call: (name: string, input: unknown, ...options: CallArguments) => Promise<ToolResult>;
  /** Wraps one of the harness's own tools, so that it is recorded, masked, capped and tagged like these. */
  readonly wrap: <Input, Rest extends unknown[] = []>(
    name: string,
    run: (input: Input, ...rest: Rest) => unknown,
    options?: WrapOptions,
  ) => WrappedTool<Input, Rest>;
  /** Compares a reply with the recorded calls, and records the check. */
  readonly checkSources: (reply: string, options?: ReplyOptions) => SourceCheck;
  /** Sends a reply with bad sources back to the model, and marks one that stays bad. */
  readonly filterReply: (reply: string, options?: FilterOptions) => Promise<FilteredReply>;
}

const DEFINITIONS = [toolAudit, logViewer, codebaseSearch, selfModify, selfControl];
const UNKNOWN_TOOL = "unknown_tool";
/**
 * The ledger is pruned about once in this many entries; a call writes two. Entry ids decide, since a counter
 * in memory would start again with each process. It is a prime, so that ids at a regular stride cannot miss it.
 */
const PRUNE_EVERY = 199;

export async function createSelfRepair(options: SelfRepairOptions = {}): Promise<SelfRepair> {
  const repository = await openGoverned(options.cwd ?? process.cwd());
  const actor = options.actor ?? (await findActor(repository));
  const ledger = (): Ledger => new Ledger(repository.stateDir);

  const record = async (
    request: CallRequest,
    run: (call: CallEntry) => Promise<ToolOutput>,
  ): Promise<ToolResult> => {
    const result = await runRecorded(repository, { ...request, actor }, run);
    // `log verify` and `health` report what keeps a ledger from being pruned; no call fails for it.
    if (result.id !== undefined && result.id % PRUNE_EVERY < 2) await prune().catch(() => {});
    return result;
  };
  const prune = async (): Promise<number> => ledger().prune((await currentPolicy(repository)).ledger);

  const call: SelfRepair["call"] = (name, input, ...args) => {
    const { task, user, signal, confirm = options.confirm } = readCallOptions(args);
    const definition = DEFINITIONS.find((it) => it.name === name);
    // Tool names reach every user, and the names of skills. One that a model made up is only its input.
    const request = definition ? { tool: name, input } : { tool: UNKNOWN_TOOL, input: { name, input } };
    return record({ ...request, task, user }, async (entry) => {
      if (!definition)
        throw new GateError(
          `Unknown tool "${name}".`,
          `The tools are: ${DEFINITIONS.map((it) => it.name).join(", ")}.`,
        );
      const own = signal ? await openGoverned(repository.root, signal) : repository;
      const text = await definition.run(input, {
        repository: own,
        ledger: ledger(),
        call: entry,
        actor,
        task,
        user,
        confirm,
        checks: options.checks,
        withLessons: options.withLessons,
      });
      return { text, isError: false };
    });
  };

  return {
    tools: DEFINITIONS.map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema,
      readOnly,
      call: (input, ...args) => call(name, input, ...args),
    })),
    call,
    wrap: (name, run, wrapOptions) => wrapTool(record, name, run, wrapOptions),
    checkSources: (reply, replyOptions = {}) => checkReply(ledger(), reply, replyOptions),
    filterReply: async (reply, filterOptions) =>
      filterReply(ledger(), reply, { model: options.model, ...filterOptions }),
  };
}
