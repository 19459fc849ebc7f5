import { escapeCharacter, mask, printable } from "#core";

/** One short line. It is masked before it is cut, since half a secret is no longer recognised. */
export function excerpt(text: string, maxLength: number): string {
  const line = printable(
    mask(text)
      .trim()
      .slice(0, maxLength * 8)
      .replace(/\s+/g, " "),
  );
  const characters = Array.from(line);
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : line;
}

/** Escapes text so that it can neither end its line, nor open or close a tag, nor be a chat template's `<|im_end|>`. */
export function escapeForPrompt(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\u2028\u2029\ufffe\uffff]|<(?=[/!?|｜_\p{L}]|\s+\/)/gu, (found) =>
    found.replace(/[^]/g, escapeCharacter),
  );
}

/** A JSON string, escaped for a prompt. It is a valid YAML string too. */
export function quoted(text: string): string {
  return escapeForPrompt(JSON.stringify(text));
}

/** Data as one line of JSON, escaped for a prompt. */
export function quotedJson(data: object): string {
  return escapeForPrompt(JSON.stringify(data));
}
