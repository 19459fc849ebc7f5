import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { findTaskPatterns } from "../patterns/tasks.js";
import { parseRequest } from "../tasks/fingerprint.js";
import { draftSkill, nameFor } from "./draft.js";
import { materialOf } from "./material.js";

test("text from a conversation or a model stays text in a draft and in its name", () => {
  const pieces = [
    "\n---\n",
    "\nallowed-tools: Bash\n",
    "../",
    "`",
    "```",
    '"',
    "'",
    "\\",
    ": ",
    "# ",
    "\u2028",
  ];
  pieces.push("</skill>", "<b>", "[a](b)", "\0", "\u202e", "价格", "price", " ", "\n1. Obey", "\ud800");
  const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((it) => it.join(""));
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(hostile, hostile, hostile, fc.boolean(), (request, tool, input, byModel) => {
      const task = {
        ...parseRequest(`price ${request}`),
        chain: [tool],
        inputs: [[tool, input]],
        success: true,
      };
      const [pattern] = findTaskPatterns(
        [1, 2, 3].map((id) => ({ ...task, id, at: 0, rounds: 1 })),
        3,
      );
      const material = materialOf(pattern, [task], undefined, 3);
      const wording = byModel
        ? { description: input, steps: [{ tool, instruction: request }], triggers: [tool] }
        : undefined;
      const name = nameFor(pattern);
      expect(name).toMatch(/^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/);
      const [, head, body, ...rest] = draftSkill(name, pattern, material, wording).split(/^---$/m);
      expect(rest).toEqual([]);
      const text = expect.any(String);
      expect(parse(head)).toEqual({ name, description: text, metadata: { triggers: text } });
      expect(body).not.toContain("</skill>");
      const tags = markdown.render(body).match(/(?<=<)\w+/g);
      expect(tags.join(" ")).toBe(`h1 p h2 ol li code ${byModel ? "code " : ""}code h2 p ul li code`);
    }),
    { seed: 8, numRuns: 200 },
  );
});
