import { expect, test } from "vitest";
import { z } from "zod";
import { parseJsonFile } from "./json-file.js";

const read = (text, encoding) =>
  parseJsonFile("a.json", Buffer.from(text, encoding), z.object({ path: z.string() }));

test.each([
  ['```json\n{ "path": "a" }\n```', "a.json:1:1: not valid JSON (a Markdown fence)"],
  ['{ "path": “a” }', "a.json:1:11: not valid JSON (a text needs straight double quotes"],
  ["{ 'path': 'a' }", "straight double quotes"],
  ['{\n\u00a0"path": "a" }', "a.json:2:1: not valid JSON (a no-break space"],
  ['{ "path": NaN }', "the only bare words are"],
  ['{ "path" "a" }', "colon expected"],
  [" \n", "the file is empty"],
])("%j is refused with its cause", (text, cause) => expect(() => read(text)).toThrow(cause));

test("a letter that is lost to another encoding is refused, where it matters", () => {
  expect(() => read('{ "path": "café/**" }', "latin1")).toThrow(
    "a.json:1:15: this character is not in UTF-8",
  );
  expect(read('{ "path": "a", "author": "Zoë" } // café', "latin1")).toEqual({ path: "a" });
  expect(read('\ufeff{ "path": "café" }', "utf16le")).toEqual({ path: "café" });
  expect(read('{ "path": "\ufffd" }')).toEqual({ path: "\ufffd" });
});
