import { plural, printable } from "#core";
import { openWorkspace, searchLessons } from "#evolution";
import type { Call, Outcome } from "../command.js";

export async function lessons({ args, cwd, signal }: Call<{ words?: string[] }>): Promise<Outcome> {
  const words = (args.words ?? []).flatMap((word) => word.match(/\S+/g) ?? []);
  const workspace = await openWorkspace({ cwd, signal });
  const found = await searchLessons(workspace, words);
  const none =
    words.length > 0
      ? "No lesson holds every one of those words."
      : `No lesson yet. It takes ${workspace.settings.patternSize} like refusals or errors, and a landed patch that ends them.`;
  const entries = found.map(
    ({ text, message }) => `  ${printable(text)}\n    It said: ${printable(message)}`,
  );
  return {
    status: 0,
    json: { version: 1, lessons: found },
    text: () => (found.length === 0 ? none : [`${plural(found.length, "lesson")}:`, ...entries].join("\n\n")),
  };
}
