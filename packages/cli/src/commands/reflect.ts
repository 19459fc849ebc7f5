import { GateError, printable } from "#core";
import { defineCommand } from "../command.js";

export const reflect = defineCommand({
  usage: "reflect",
  summary: "Report on the agent's abilities, blind spots and lessons, from the ledger",
  formats: ["markdown", "html"],
  options: {
    "if-due": { type: "boolean", describe: "Study and reflect when the policy's schedule says so; for cron" },
    quick: { type: "boolean", describe: "Run no scenario and ask no model" },
  },
  async run({ args: { ifDue, quick }, cwd, format, signal, progress }) {
    if (ifDue && quick) {
      throw new GateError("With --if-due, the schedule decides the depth.", "Leave out --quick or --if-due.");
    }
    const { reflect } = await import("#evolution");
    const { renderReflection } = await import("../report/reflection/index.js");
    progress("reflecting");
    const result = await reflect({ cwd, signal, ifDue, quick });
    const json = { version: 1, ...result };
    if (result.reflected) return { status: 0, json, text: () => renderReflection(format, result.reflection) };
    const note = result.studied?.studied ? `Wrote a note on ${printable(result.studied.note.topic)}. ` : "";
    const message = `${note}No reflection. ${result.reason}`;
    // A page that is redirected to a file must not hold this line in place of a report.
    if (format === "html" || format === "markdown") process.stderr.write(`${message}\n`);
    return { status: 0, json, text: () => (format === "text" ? message : "") };
  },
});
