import { unique } from "#core";
import { STOP_WORDS } from "./vocabulary.js";

/** The scripts that put no space between words. */
const UNSPACED_LETTER = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}ー]`;
const UNSPACED = new RegExp(UNSPACED_LETTER, "u");
const RUNS = new RegExp(String.raw`${UNSPACED_LETTER}+|(?:(?!${UNSPACED_LETTER})[\p{L}\p{M}\p{N}])+`, "gu");

let segmenter: Intl.Segmenter | undefined;

function runsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(RUNS) ?? [];
}

/** Makes `price`, `prices` and `priced` one word. It need not be a real one. */
function stem(word: string): string {
  if (word.length <= 3) return word;
  return word
    .replace(/ies$/, "y")
    .replace(/(?<=.{3})(?:ing|ed|es|(?<!s)s)$/, "")
    .replace(/(?<=.{3})e$/, "")
    .replace(/(?<=.{2})([bgmnprt])\1$/, "$1");
}

const stemmed = (text: string): string => ` ${runsOf(text).map(stem).join(" ")} `;

/** What to look for in a `Phrases`. A phrase in a script without spaces needs no word boundary. */
export function needleOf(phrase: string): string {
  const needle = stemmed(phrase);
  return UNSPACED.test(needle) ? needle.trim() : needle;
}

/** A text in which phrases are found whatever their letter case and ending. */
export class Phrases {
  readonly #text: string;

  constructor(text: string) {
    this.#text = stemmed(text);
  }

  /** The index of the needle's first occurrence, or -1. */
  find(needle: string): number {
    return needle.trim() === "" ? -1 : this.#text.indexOf(needle);
  }

  has(phrase: string): boolean {
    return this.find(needleOf(phrase)) !== -1;
  }
}

/** The words that say what a text is about, each once. */
export function keywordsOf(text: string): string[] {
  const words = runsOf(text).flatMap((run) => {
    if (!UNSPACED.test(run)) return run;
    segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
  return unique(words).filter(
    (word) => word.length > 1 && word.length <= 32 && !/^\d+$/.test(word) && !STOP_WORDS.has(word),
  );
}

/** Characters are weighed against the other words, so that a file name does not make a Chinese request English. */
export function languageOf(text: string): "Chinese" | "Japanese" | "English" | undefined {
  const runs = runsOf(text);
  const unspaced = runs.filter((run) => UNSPACED.test(run)).join("");
  const others = runs.filter((run) => !UNSPACED.test(run));
  if (unspaced !== "" && unspaced.length >= others.length) {
    if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(unspaced)) return "Japanese";
    return /\p{Script=Han}/u.test(unspaced) ? "Chinese" : undefined;
  }
  // Short stop words such as "a" and "me" are words of other languages too.
  return others.some((word) => STOP_WORDS.has(word) && /^(?:is|of|it|\w{3,})$/.test(word))
    ? "English"
    : undefined;
}
