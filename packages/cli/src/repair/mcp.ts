import { setImmediate } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { createSelfRepair, SOURCE_RULE, type Confirm } from "#self-repair";
import type { Call, Outcome } from "../command.js";
import { offerLessons } from "../evolution/offer.js";
import { version } from "../version.js";

const ANSWER_MS = 600_000;
const HEARTBEAT_MS = 10_000;

/** The SDK's low-level server: its high-level one would refuse a shortened action before it is recorded. */
export async function mcp({ cwd, signal }: Call<unknown>): Promise<Outcome> {
  const toolkit = await createSelfRepair({
    cwd,
    withLessons: (report, options) => offerLessons(report, cwd, options.signal ?? signal),
  });
  const server = new Server(
    { name: "fitness-gate", version: version() },
    { capabilities: { tools: {} }, instructions: SOURCE_RULE },
  );
  const running = new Set<Promise<unknown>>();
  const hungUp = new AbortController();

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: toolkit.tools.map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema,
      annotations: { readOnlyHint: readOnly, openWorldHint: false },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const { progressToken, task } = params._meta ?? {};
    // A judgement or a person can take longer than a client waits in silence.
    let progress = 0;
    const heartbeat = setInterval(() => {
      if (progressToken === undefined) return;
      extra
        .sendNotification({
          method: "notifications/progress",
          params: { progressToken, progress: ++progress },
        })
        .catch(() => {});
    }, HEARTBEAT_MS);
    const call = toolkit.call(params.name, params.arguments, {
      task: typeof task === "string" || typeof task === "number" ? String(task) : undefined,
      signal: AbortSignal.any([extra.signal, signal]),
      confirm: askThrough(server, extra.requestId, AbortSignal.any([extra.signal, signal, hungUp.signal])),
    });
    running.add(call);
    const { text, isError } = await call;
    running.delete(call);
    clearInterval(heartbeat);
    return { content: [{ type: "text", text }], isError };
  });

  await new Promise((done, fail) => {
    process.stdin.once("end", done);
    signal.addEventListener("abort", done, { once: true });
    server.onclose = () => done(undefined);
    server.connect(new StdioServerTransport()).catch(fail);
  });
  hungUp.abort();
  // Calls that came before the end of the input still get their answers.
  do await Promise.all([...running, setImmediate()]);
  while (running.size > 0);
  await setImmediate();
  await server.close();
  return { status: 0 };
}

/** Elicitation goes to the client's user, past the model. A client without it has nobody to ask. */
function askThrough(server: Server, relatedRequestId: RequestId, signal: AbortSignal): Confirm | undefined {
  if (!server.getClientCapabilities()?.elicitation) return undefined;
  return async ({ action, message }) => {
    const confirm = {
      type: "boolean",
      title: `Allow this ${action === "land" ? "landing" : action}`,
    } as const;
    const answer = await server.elicitInput(
      { message, requestedSchema: { type: "object", properties: { confirm }, required: ["confirm"] } },
      { relatedRequestId, signal, timeout: ANSWER_MS },
    );
    return answer.action === "accept" && answer.content?.confirm === true;
  };
}
