import { plural, printable } from "#core";
import { defineCommand } from "../command.js";
import { USER } from "../options.js";

export const lessons = defineCommand({
  usage: "lessons [words..]",
  summary: "Search the recurring refusals and errors, each with the patch that ended it",
  options: { user: USER },
  async run({ args, cwd, signal }) {
    const { openWorkspace, searchLessons } = await import("#evolution");
    const words = (args.words ?? []).flatMap((word) => word.match(/\S+/g) ?? []);
    const workspace = await openWorkspace({ cwd, signal, user: args.user });
    const found = await searchLessons(workspace, words);
    const none =
      words.length > 0
        ? "No lesson holds every one of those words."
        : `No lesson yet. It takes ${workspace.settings.patternSize} similar refusals or errors, and a landed patch that ends them.`;
    const entries = found.map(
      ({ text, message }) => `  ${printable(text)}\n    It said: ${printable(message)}`,
    );
    return {
      status: 0,
      json: { version: 1, lessons: found },
      text: () =>
        found.length === 0 ? none : [`${plural(found.length, "lesson")}:`, ...entries].join("\n\n"),
    };
  },
});
