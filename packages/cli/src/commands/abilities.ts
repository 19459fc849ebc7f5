import { defineCommand } from "../command.js";

export const abilities = defineCommand({
  usage: "abilities",
  summary: "Score the agent's five abilities from the ledger",
  formats: ["markdown", "html"],
  async run({ cwd, format, signal }) {
    const { reportAbilities } = await import("#evolution");
    const { renderAbilities } = await import("../report/reflection/index.js");
    const report = await reportAbilities({ cwd, signal });
    return { status: 0, json: { version: 1, ...report }, text: () => renderAbilities(format, report) };
  },
});
