import { GateError } from "#core";
import { reflect as runReflection } from "#evolution";
import type { Call, Outcome } from "../command.js";
import { renderHtml } from "./reflection/html.js";
import { renderMarkdown, renderTerminal } from "./reflection/text.js";

export async function reflect(call: Call<{ ifDue?: boolean; quick?: boolean }>): Promise<Outcome> {
  const { args, cwd, format, signal, progress } = call;
  if (args.ifDue && args.quick) {
    throw new GateError("With --if-due, the schedule decides the depth.", "Leave out --quick or --if-due.");
  }
  progress("reflecting");
  const result = await runReflection({ cwd, signal, ifDue: args.ifDue, quick: args.quick });
  const json = { version: 1, ...result };
  if (result.reflected) {
    const render = { html: renderHtml, markdown: renderMarkdown }[format] ?? renderTerminal;
    return { status: 0, json, text: () => render(result.reflection) };
  }
  const message = `No reflection. ${result.reason}`;
  // A page that is redirected to a file must not hold this line in place of a report.
  if (format === "html" || format === "markdown") process.stderr.write(`${message}\n`);
  return { status: 0, json, text: () => (format === "text" ? message : "") };
}
