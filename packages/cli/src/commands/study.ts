import { defineCommand } from "../command.js";

export const study = defineCommand({
  usage: "study",
  summary: "Show the study notes, and the topic that comes next",
  formats: ["markdown"],
  async run({ cwd, format, signal }) {
    const { reportStudy } = await import("#evolution");
    const { renderStudy } = await import("../report/reflection/index.js");
    const report = await reportStudy({ cwd, signal });
    return { status: 0, json: { version: 1, ...report }, text: () => renderStudy(format, report) };
  },
});
