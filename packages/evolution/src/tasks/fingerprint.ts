import { unique } from "../collections.js";
import { excerpt } from "../text.js";
import { DOMAINS, INTENTS } from "./vocabulary.js";
import { keywordsOf, languageOf, needleOf, Phrases } from "./words.js";

/** The intent or domain of a request that no rule recognises. */
export const OTHER = "other";

const READ_CHARACTERS = 2000;
const MOST_KEYWORDS = 12;

/** What the words of a request say about it. */
export interface Reading {
  intent: string;
  domain: string;
  language?: string;
  /** The words that decided the domain come first. */
  keywords: string[];
  /** Its beginning, masked. */
  request: string;
}

export interface Fingerprint extends Reading {
  /** The tools that the task called, in order. */
  chain: string[];
  success: boolean;
  rounds: number;
}

interface Cue {
  name: string;
  word: string;
  needle: string;
}

const cuesOf = (table: Record<string, string[]>): Cue[] =>
  Object.entries(table).flatMap(([name, words]) =>
    words.map((word) => ({ name, word, needle: needleOf(word) })),
  );

let cues: { intents: Cue[]; domains: Cue[] } | undefined;

/** The first verb gives the intent. The domain with the most cues wins, and then the one named first. */
export function readRequest(input: string): Reading {
  cues ??= { intents: cuesOf(INTENTS), domains: cuesOf(DOMAINS) };
  const text = excerpt(input, READ_CHARACTERS);
  const phrases = new Phrases(text);
  const [verbs, topics] = [found(cues.intents, phrases), found(cues.domains, phrases)];
  const weight = ({ name }: Cue): number => topics.filter((cue) => cue.name === name).length;
  const domain = topics.toSorted((a, b) => weight(b) - weight(a))[0]?.name ?? OTHER;
  const deciding = topics.filter(({ name }) => name === domain).map(({ word }) => word);
  const known = new Set(
    [...verbs, ...topics.filter(({ name }) => name === domain)].map(({ needle }) => needle),
  );
  const rest = keywordsOf(text).filter((word) => !known.has(needleOf(word)) && word !== "masked");
  return {
    intent: verbs[0]?.name ?? (/[?？吗]$/.test(text) || domain === "commerce" ? "look-up" : OTHER),
    domain,
    language: languageOf(text),
    keywords: unique([...deciding, ...rest]).slice(0, MOST_KEYWORDS),
    request: excerpt(text, 200),
  };
}

/** In the order of the text. A cue that is only part of a longer one, as 数据 is of 数据库, is left out. */
function found(table: readonly Cue[], phrases: Phrases): Cue[] {
  const hits = table
    .map((cue) => ({ cue, at: phrases.find(cue.needle) }))
    .filter(({ at }) => at !== -1)
    .sort((a, b) => a.at - b.at || b.cue.needle.length - a.cue.needle.length);
  return hits.filter(({ at }, index) => at !== hits[index - 1]?.at).map(({ cue }) => cue);
}
