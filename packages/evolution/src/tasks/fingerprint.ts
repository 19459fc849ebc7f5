import { unique } from "#core";
import { excerpt } from "../text.js";
import { DOMAINS, INTENTS, TOOL_DOMAINS } from "./vocabulary.js";
import { keywordsOf, languageOf, needleOf, Phrases } from "./words.js";

/** The intent or domain of a request that no rule recognises. */
export const OTHER = "other";

const MAX_CHARACTERS_READ = 2000;
const MAX_KEYWORDS = 12;

/** What the words of a request say about it. */
export interface ParsedRequest {
  intent: string;
  domain: string;
  language?: string;
  /** The words that decided the domain come first. */
  keywords: string[];
  /** The start of the request, masked. */
  request: string;
  /** Whether a word gave the intent. Otherwise it is a default. */
  hasVerb: boolean;
}

export interface Fingerprint extends Omit<ParsedRequest, "hasVerb"> {
  /** The tools that the task called, in order. */
  chain: string[];
  success: boolean;
  rounds: number;
}

interface Term {
  name: string;
  word: string;
  needle: string;
}

const termsOf = (table: Record<string, string[]>): Term[] =>
  Object.entries(table).flatMap(([name, words]) =>
    words.map((word) => ({ name, word, needle: needleOf(word) })),
  );

let intents: Term[] | undefined;
let domains: Term[] | undefined;
const intentTerms = (): Term[] => (intents ??= termsOf(INTENTS));
const domainTerms = (): Term[] => (domains ??= termsOf(DOMAINS));

/** The first verb gives the intent. The domain with the most matching terms wins, and then the one named first. */
export function parseRequest(input: string): ParsedRequest {
  const text = excerpt(input, MAX_CHARACTERS_READ);
  const phrases = new Phrases(text);
  const verbs = findTerms(intentTerms(), phrases);
  const language = languageOf(text);
  const inProse = findTerms(domainTerms(), new Phrases(withoutNames(text, language)));
  const topics = inProse.length > 0 ? inProse : findTerms(domainTerms(), phrases);
  const weight = ({ name }: Term): number => topics.filter((term) => term.name === name).length;
  const domain = topics.toSorted((a, b) => weight(b) - weight(a))[0]?.name ?? OTHER;
  const deciding = topics.filter(({ name }) => name === domain).map(({ word }) => word);
  const known = new Set(
    [...verbs, ...topics.filter(({ name }) => name === domain)].map(({ needle }) => needle),
  );
  const rest = keywordsOf(text).filter((word) => !known.has(needleOf(word)) && word !== "masked");
  return {
    intent: verbs[0]?.name ?? (/[?？吗]$/.test(text) || domain === "commerce" ? "look-up" : OTHER),
    domain,
    language,
    keywords: unique([...deciding, ...rest]).slice(0, MAX_KEYWORDS),
    request: excerpt(text, 200),
    hasVerb: verbs.length > 0,
  };
}

/** A path, or a Latin word in a Chinese sentence, is mostly a name. In 分析 web-shop 项目, the subject is a project. */
function withoutNames(text: string, language: string | undefined): string {
  const isUnspaced = language === "Chinese" || language === "Japanese";
  return text.replace(/[\w./~:-]+/g, (word) => (isUnspaced || word.includes("/") ? " " : word));
}

/** The domain that the tools' names suggest, whatever their order and number of calls. */
export function domainOfTools(chain: readonly string[]): string {
  const names = unique(chain).map((tool) => tool.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
  const phrases = new Phrases(names.sort().join(" "));
  const named = findTerms(domainTerms(), phrases)[0]?.name;
  return named ?? findTerms(termsOf(TOOL_DOMAINS), phrases)[0]?.name ?? OTHER;
}

/** Whether it is one of the gate's own words, and so no requester's. */
export function isDomainWord(word: string): boolean {
  return domainTerms().some((term) => term.word === word);
}

/** In the order of the text. A term that is only part of a longer one, as 数据 is of 数据库, is left out. */
function findTerms(table: readonly Term[], phrases: Phrases): Term[] {
  const hits = table
    .map((term) => ({ term, at: phrases.find(term.needle) }))
    .filter(({ at }) => at !== -1)
    .sort((a, b) => a.at - b.at || b.term.needle.length - a.term.needle.length);
  return hits.filter(({ at }, index) => at !== hits[index - 1]?.at).map(({ term }) => term);
}
