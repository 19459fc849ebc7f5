import type { CallEntry } from "./calls.js";

/** One call that a tag names. */
export interface Citation {
  /** What stands before the `#`: the tool, perhaps after a label. */
  name: string;
  id: number;
  source?: string;
}

/** Text that is, or may be, a source tag. */
export interface Tag {
  text: string;
  index: number;
  /** Empty when it names a source and no call, as `[source: my memory]` does. */
  citations: Citation[];
  /** False for `(see: app#12)` or a bare `app#12`, which is a tag only where `app` is a tool. */
  certain: boolean;
}

/** Models translate the label. Any label will do before a call's id; without an id, only these make a tag. */
const LABELS =
  "sources?|citations?|(?:数据|信息|资料)?来源|(?:數據|資料)?來源|出处|出處|出典|引用元?|情報源|ソース|출처|소스|" +
  "(?:daten)?quellen?|fuentes?|font[ei]s?|bron(?:nen)?|källa|kilde|lähde|źródło|zdroj|forrás|surs[aă]|kaynak|" +
  "sumber|nguồn|источники?|джерело|πηγή|מקור|(?:ال)?مصدر|منبع|स्रोत|উৎস|แหล่งที่มา|ที่มา";
const SOURCE_LABEL = new RegExp(`^(?:${LABELS}) ?:`, "iu");
const ANY_LABEL = /^\p{L}[\p{L}\p{M} ]{0,30}:/u;

const OPEN = String.raw`\p{Ps}<«`;
const CLOSE = String.raw`\p{Pe}>»`;
const IN_PARENTHESES = String.raw`[(（][^${OPEN}${CLOSE}\n]{0,100}[)）]`;
const CANDIDATE = new RegExp(
  String.raw`[${OPEN}]((?:[^${OPEN}${CLOSE}\n]|${IN_PARENTHESES}){1,2000})[${CLOSE}]|` +
    String.raw`(?:(?<![A-Za-z])(?:${LABELS}) ?[:：] ?|(?<![\w./-]))[\w.-]{1,128}[#＃]\p{Nd}+`,
  "giu",
);
const CITATION = /([^#]+?) ?# ?(\p{Nd}+)(?: ?\(([^()]*)\))? ?(?:[,;、،] ?|$)/guy;

export function sourceTag({ subject, id, data: { source } }: CallEntry): string {
  return `[source: ${subject}#${id}${source ? ` (${source})` : ""}]`;
}

/** Finds tags under any label, in any script, and in any brackets or none. */
export function findTags(text: string): Tag[] {
  const tags: Tag[] = [];
  const pattern = new RegExp(CANDIDATE);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const tag = readTag(match, text.charAt(pattern.lastIndex));
    if (tag) tags.push(tag);
    // Brackets that are no tag may hold one.
    else pattern.lastIndex = match.index + 1;
  }
  return tags;
}

function readTag({ 0: text, 1: inside, index }: RegExpExecArray, next: string): Tag | undefined {
  const body = withoutMarkup(inside ?? text);
  const citations = readCitations(body);
  const isLabelled = SOURCE_LABEL.test(body);
  if (citations.length === 0) {
    // `{ source: file }` and `[source: string]: number` are code.
    const isCode = text.startsWith("{") || next === ":";
    return isLabelled && !isCode ? { text, index, citations, certain: true } : undefined;
  }
  const isAside = /^[(（{]/.test(text) || next === "(";
  const certain = isLabelled || (ANY_LABEL.test(body) && !isAside);
  // In `(as price#4 says)`, the bare citation inside is found next.
  if (
    !certain &&
    inside !== undefined &&
    citations.some(({ name }) => /\s/.test(name.replace(ANY_LABEL, "").trim()))
  )
    return undefined;
  return { text, index, citations, certain };
}

/** Models join tags, as in `[source: price#1, stock#3]`. Empty unless all of the text is citations. */
function readCitations(body: string): Citation[] {
  const matches = [...body.matchAll(CITATION)];
  if (matches.map(([whole]) => whole).join("") !== body) return [];
  return matches.map(([, name, id, source]) => ({ name: name!, id: Number(id), source: source?.trim() }));
}

/** Whether the citation names this call's tool, and no other source than was declared. */
export function citesCall({ name, source }: Citation, { subject = "", data }: CallEntry): boolean {
  const tool = withoutMarkup(subject);
  const label = name.slice(0, name.length - tool.length);
  const namesTool = name.endsWith(tool) && /^(?:[^:]+: ?)?$/.test(label);
  return namesTool && (source === undefined || source === withoutMarkup(data.source ?? ""));
}

/** Full-width forms become ASCII, and Markdown's emphasis and escapes go. */
function withoutMarkup(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[*`\\^]|\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** A log line or a web page must not bring a tag of its own into a result. */
export function defuseTags(text: string): string {
  const inBrackets = new RegExp(`^[${OPEN}]`, "u");
  const tags = findTags(text).filter((tag) => tag.certain && inBrackets.test(tag.text));
  return replaceTags(text, tags, (tag) => `(${tag.text.slice(1, -1)})`);
}

/** `tags` are those of `findTags(text)`, or some of them, in that order. */
export function replaceTags(text: string, tags: readonly Tag[], replace: (tag: Tag) => string): string {
  let [result, done] = ["", 0];
  for (const tag of tags) {
    result += text.slice(done, tag.index) + replace(tag);
    done = tag.index + tag.text.length;
  }
  return result + text.slice(done);
}
