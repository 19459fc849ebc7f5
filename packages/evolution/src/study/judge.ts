import { countOf } from "../collections.js";
import { keywordsOf, needleOf } from "../tasks/words.js";

/** About one full sentence. */
const MIN_WORDS = 8;
/** A note must differ from each earlier one in more than this share of its words. */
const MIN_NEW_SHARE = 0.25;

const PLACEHOLDER =
  /\{\{.*?\}\}|[[<{](?:insert|your|add|topic|placeholder|todo|tbd)\b[^\]>}]*[\]>}](?!\()|lorem ipsum|(?:^|:)[\s*-]*(?:TODO|TBD|待补充|待填写)[\s.。]*$/im;
const CODE = /```[^]*?```|`[^`\n]*`/g;
/** A heading, or a label with nothing after it. */
const FRAME = /^\s*#.*|^.*[:：][\s*.…_-]*$/gm;

export type Flaw = "empty" | "templated" | "repeated";

/**
 * Why a note does not count, if it does not. `given` is what the model was told, such as the topic: those words
 * show no study. So one text with the topic swapped is a repeat.
 */
export function findFlaw(note: string, given: string, earlier: readonly string[]): Flaw | undefined {
  const known = stemsOf(given);
  const ownWords = (text: string): string[] => [...stemsOf(text)].filter((word) => !known.has(word));
  if (hasPlaceholder(note)) return "templated";
  if (ownWords(note).length < MIN_WORDS) return "empty";
  const words = ownWords(note.replace(FRAME, ""));
  if (words.length < MIN_WORDS) return "templated";
  const repeats = (other: Set<string>): boolean =>
    countOf(words, (word) => !other.has(word)) <= words.length * MIN_NEW_SHARE;
  return earlier.map(stemsOf).some(repeats) ? "repeated" : undefined;
}

export function hasPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text.replace(CODE, ""));
}

function stemsOf(text: string): Set<string> {
  return new Set(keywordsOf(text).map(needleOf));
}
