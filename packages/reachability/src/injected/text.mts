import type { Scenario } from "../scenario/schema.js";

/** The first expected piece that `text` lacks, quoted. */
export function missingFrom(
  text: string,
  expected: string | readonly string[] | undefined,
): string | undefined {
  const missing = [expected ?? []].flat().find((piece) => !text.includes(piece));
  return missing === undefined ? undefined : JSON.stringify(missing);
}

/** Text is sent as it is; a list is sent as lines, and an object as a line of JSON. */
export function inputText(input: Scenario["stdin"] = ""): string {
  if (typeof input === "string") return input;
  return [input]
    .flat()
    .map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`)
    .join("");
}

/** Like `missingFrom`, but any run of spaces and line breaks matches any other, since programs pad and wrap text. */
export function missingFromScreen(
  screen: string,
  expected: string | readonly string[] | undefined,
): string | undefined {
  const squeeze = (text: string): string => text.replace(/\s+/g, " ");
  const shown = squeeze(` ${screen} `);
  const missing = [expected ?? []].flat().find((piece) => !shown.includes(squeeze(piece)));
  return missing === undefined ? undefined : JSON.stringify(missing);
}
