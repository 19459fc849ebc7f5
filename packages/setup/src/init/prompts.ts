// Finds the product's prompts outside the usual folders.
import { isSourcePath, SOURCE_EXTENSION_PATTERN } from "#core";

const EXTENSION = `(\\.(md|txt|ya?ml|json)|${SOURCE_EXTENSION_PATTERN})$`;
const SYSTEM_PROMPT = new RegExp(`(^|/)system[-_.]?(prompt|instructions?)${EXTENSION}`, "i");
const AGENT_DEFINITION = /(^|\/)((sub-?)?agents|personas)\/.*\.md$/i;
const PROMPT_FOLDER = /^(.*?\/)?(prompts|(sub-?)?agents|personas)(?=\/.*\.(md|txt)$)/i;
const PROMPT_LIKE = new RegExp(
  `(^|/)prompts/.*${EXTENSION}|${AGENT_DEFINITION.source}|(prompt|instruction|persona)[^/]*${EXTENSION}`,
  "i",
);
const PROMPT_DOCUMENT = /(^|\/)prompts\/.*\.(md|txt)$|\.prompt\.(md|txt|ya?ml)$/i;

/** A command-line program's `prompt.ts` asks its user a question, so a name alone is not enough. */
const ADDRESSES_MODEL =
  /\bYou(?: are|'re) (?:an? |the |[A-Z$])|\bSYSTEM(?:\b|_)|[sS]ystem_?(?:[pP]rompt|[iI]nstruction)/;

/** Whether the file's text is worth reading for `isPrompt`. */
export function mayBePrompt(path: string): boolean {
  return PROMPT_LIKE.test(path);
}

export function isPrompt(path: string, text: string): boolean {
  if (SYSTEM_PROMPT.test(path) || PROMPT_DOCUMENT.test(path)) return true;
  return (
    mayBePrompt(path) && (isSourcePath(path) || AGENT_DEFINITION.test(path)) && ADDRESSES_MODEL.test(text)
  );
}

/** A program often loads every document in its folder of prompts, so a new one must be protected too. */
export function patternOfPrompt(path: string): string {
  const folder = PROMPT_FOLDER.exec(path)?.[0];
  return folder === undefined ? path : `${folder}/**/*.{md,txt}`;
}
