import { printable } from "#core";
import type { AgentRequest, ShownRequest } from "#self-repair";
import { defineCommand, EXIT, type Command } from "../command.js";
import { confirmSigning } from "../confirm.js";
import { columns } from "../report/columns.js";

const list = defineCommand({
  usage: "list",
  summary: "Show the requests that wait for an answer, or for the harness",
  options: { all: { type: "boolean", describe: "Show the closed ones too" } },
  async run({ args: { all }, cwd, signal }) {
    const requests = await (await import("#self-repair")).listRequests({ cwd, signal, all });
    const rows = requests.map((it) => [it.id, it.action, it.commit.slice(0, 12), stateOf(it), it.reason]);
    const none = all ? "The agent has made no request." : "No request is waiting.";
    return { status: 0, json: { version: 1, requests }, text: () => columns(rows).join("\n") || none };
  },
});

const show = defineCommand({
  usage: "show <id>",
  summary: "Show a request, with the diff of a landing",
  async run({ args: { id }, cwd, signal }) {
    const request = await (await import("#self-repair")).showRequest({ cwd, signal, id });
    return { status: 0, json: { version: 1, request }, text: () => renderRequest(request) };
  },
});

function answerCommand(answer: "approve" | "deny", summary: string): Command {
  return defineCommand({
    usage: `${answer} <id>`,
    summary,
    options: {
      key: {
        type: "string",
        describe:
          "A private key, or the .pub of one in the ssh-agent (default: git's user.signingkey, or a listed key in the agent)",
      },
      yes: { type: "boolean", describe: "Sign without asking" },
    },
    async run({ args: { id, key, yes }, cwd, format, signal }) {
      const { answerRequest } = await import("#self-repair");
      let signed = true;
      // A denial allows nothing, so it needs no reading.
      const confirm = async (shown: ShownRequest): Promise<boolean> => {
        (format === "json" ? process.stderr : process.stdout).write(`${renderRequest(shown)}\n\n`);
        return (signed = yes === true || (await confirmSigning(signal)));
      };
      const request = await answerRequest({
        cwd,
        signal,
        id,
        answer,
        key,
        confirm: answer === "approve" ? confirm : undefined,
      });
      const text = signed
        ? printable(`The request ${request.id} is ${stateOf(request)}.`)
        : "Nothing was signed.";
      return { status: signed ? 0 : EXIT.reject, json: { version: 1, request }, text: () => text };
    },
  });
}

export const requests = defineCommand({
  usage: "requests",
  summary: "List, show, approve or deny what the agent asks a person to confirm",
  subcommands: [
    list,
    show,
    answerCommand("approve", "Show a request, and sign a yes; the harness then carries it out"),
    answerCommand("deny", "Sign a no, or take back a yes that was not used yet"),
  ],
  run: (call) => list.run!(call as never),
});

function stateOf({ state, answeredBy, expiresAt }: AgentRequest): string {
  if (state === "waiting") return `waiting until ${expiresAt.slice(0, 16).replace("T", " ")} UTC`;
  if (!answeredBy) return state;
  return state === "approved" || state === "denied"
    ? `${state} by ${answeredBy}`
    : `${state}, approved by ${answeredBy}`;
}

function renderRequest(request: ShownRequest): string {
  const { id, actor = "the agent", notice, message } = request;
  const heading = [`Request ${id} of ${actor}: ${stateOf(request)}.`, ...(notice ? [notice] : [])];
  return [...heading.map(printable), "", message].join("\n");
}
