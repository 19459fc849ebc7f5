import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { Server, type ServerContext } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { installedVersion } from "#core";
import { SOURCE_RULE, type Confirm, type SelfRepair } from "#self-repair";

type Request = ServerContext["mcpReq"];

const ANSWER_TIMEOUT_MS = 600_000;
const HEARTBEAT_MS = 10_000;

/**
 * Serves the tools until standard input ends. It uses the low-level `Server`: `McpServer` would refuse a
 * shortened action before the toolkit could record the call.
 */
export async function serveTools(toolkit: SelfRepair, signal: AbortSignal): Promise<void> {
  const server = new Server(
    { name: "fitness-gate", version: installedVersion() },
    { capabilities: { tools: {} }, instructions: SOURCE_RULE },
  );
  const running = new Set<Promise<unknown>>();
  const disconnected = new AbortController();

  server.setRequestHandler("tools/list", () => ({
    tools: toolkit.tools.map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema,
      annotations: { readOnlyHint: readOnly, openWorldHint: false },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: request }) => {
    const { task, user } = params._meta ?? {};
    const cancelled = AbortSignal.any([request.signal, signal]);
    // Elicitation goes to the client's user, past the model. A client without it has nobody to ask.
    const canAsk = server.getClientCapabilities()?.elicitation !== undefined;
    const heartbeat = startHeartbeat(request);
    const call = toolkit.call(params.name, params.arguments, {
      task: typeof task === "string" || typeof task === "number" ? String(task) : undefined,
      // One that is no text must not pass for the operator, who has none.
      user: typeof user === "string" || user === undefined ? user : JSON.stringify(user),
      signal: cancelled,
      confirm: canAsk ? askUser(request, AbortSignal.any([cancelled, disconnected.signal])) : undefined,
    });
    running.add(call);
    const { text, isError } = await call.finally(() => {
      running.delete(call);
      clearInterval(heartbeat);
    });
    return { content: [{ type: "text", text }], isError };
  });

  // The transport drops the calls in flight when its input ends. A script that pipes in its requests still
  // wants the answers, so the transport reads from a stream that stays open.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  await new Promise((done, fail) => {
    process.stdin.once("end", done).once("error", done);
    signal.addEventListener("abort", done, { once: true });
    server.onclose = () => done(undefined);
    server.connect(new StdioServerTransport(input)).catch(fail);
  });
  disconnected.abort();
  do await Promise.all([...running, setImmediate()]);
  while (running.size > 0);
  await setImmediate();
  await server.close();
  process.stdin.destroy();
}

/** A judgement or a person can take longer than a client waits in silence. */
function startHeartbeat(request: Request): NodeJS.Timeout | undefined {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    request
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress } })
      .catch(() => {});
  }, HEARTBEAT_MS);
}

function askUser(request: Request, signal: AbortSignal): Confirm {
  return async ({ action, message, signal: withdrawn = signal }) => {
    const confirm = {
      type: "boolean",
      title: `Allow this ${action === "land" ? "landing" : action}`,
    } as const;
    const answer = await request.elicitInput(
      { message, requestedSchema: { type: "object", properties: { confirm }, required: ["confirm"] } },
      {
        relatedRequestId: request.id,
        signal: AbortSignal.any([signal, withdrawn]),
        timeout: ANSWER_TIMEOUT_MS,
      },
    );
    return answer.action === "accept" && answer.content?.confirm === true;
  };
}
