import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { connect, createServer, type AddressInfo, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";
import type { HttpStep } from "../scenario/schema.js";
import { missingFrom } from "./text.mjs";

const MAX_BODY = 16 * 1024 * 1024;

export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/** Passes bytes both ways, until either side ends or fails. */
export function relay(one: Socket, other: Socket): void {
  pipeline(one, other, one, () => {});
}

export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

/** The loopback address at which something listens on this port. `localhost` may have meant either. */
export async function listenerAt(port: number): Promise<string | undefined> {
  for (const host of ["127.0.0.1", "::1"]) {
    const socket = connect(port, host);
    const isOpen = await once(socket, "connect").then(Boolean, () => false);
    socket.destroy();
    if (isOpen) return host;
  }
  return undefined;
}

export function methodOf({ method, body, json }: HttpStep): string {
  return method?.toUpperCase() ?? (body === undefined && json === undefined ? "GET" : "POST");
}

/** Sends one request, and says how the answer missed the step's expectation. */
export async function probe(host: string, port: number, step: HttpStep): Promise<string | undefined> {
  const { json, expect = {} } = step;
  const headers = { ...(json === undefined ? {} : { "content-type": "application/json" }), ...step.headers };
  const path = step.path.replace(/[^!-~]+/g, encodeURIComponent);
  const sent = request({ host, port, path, method: methodOf(step), headers, agent: false });
  sent.end(json === undefined ? step.body : JSON.stringify(json));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const isStream = response.headers["content-type"]?.startsWith("text/event-stream");
  let body = "";
  for await (const text of response.setEncoding("utf8")) {
    body += text as string;
    // A stream of events may never end.
    if (body.length > MAX_BODY || (isStream && missingFrom(body, expect.body) === undefined)) break;
  }
  const status = response.statusCode ?? 0;
  const answer = `got status ${status} and ${JSON.stringify(body.slice(0, 200))}`;
  if (expect.status === undefined ? status >= 400 : status !== expect.status) {
    return `${answer}, not ${expect.status === undefined ? "a success" : `status ${expect.status}`}`;
  }
  const missing = missingFrom(body, expect.body);
  return missing && `${answer}, without ${missing}`;
}
