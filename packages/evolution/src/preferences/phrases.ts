import type { Source } from "./confidence.js";
import { describesHabit, isEnglishCommand } from "./wishes.js";

export interface PreferenceMention {
  name: string;
  value: string;
  source: Source;
}

/** Marks a preference as lasting. "Answer in Chinese" alone may be meant for one reply. */
const LASTING =
  /\b(?:always|from now on|going forward|in (?:the )?future|by default|I prefer|I'd rather)\b|以后|今后|总是|一律|始终|默认|我(?:更|比较)?(?:喜欢|习惯)|今後|これから|いつも|常に|必ず/i;
const LIKE_FROM_NOW_ON = /^(?:going forward|in (?:the )?future|by default)/i;
const NEGATED = /\b(?:never|not|don't|stop)\b|不要|别|不喜欢|不用|从不|ないで/i;
/** The rejected alternative, as "over spaces" in "I prefer tabs over spaces". */
const ALTERNATIVE = /\b(?:over|rather than|instead of)\b.*|而不是.*/i;

/** Topics with known values, so that "be brief" and "answer in detail" are seen to conflict. */
const TOPICS: [name: string, value: string, words: RegExp][] = [
  [
    "language",
    "Chinese",
    /\b(?:answer|reply|replies|respond|speak|talk|prefer)\w*\b.*\bChinese\b|(?:用|说|喜欢)(?:中文|汉语)|中国語で(?:答|回答|返|話)/i,
  ],
  [
    "language",
    "English",
    /\b(?:answer|reply|replies|respond|speak|talk|prefer)\w*\b.*\bEnglish\b|(?:用|说|喜欢)英[文语]|英語で(?:答|回答|返|話)/i,
  ],
  [
    "language",
    "Japanese",
    /\b(?:answer|reply|replies|respond|speak|talk|prefer)\w*\b.*\bJapanese\b|(?:用|说|喜欢)日[文语]|日本語で(?:答|回答|返|話)/i,
  ],
  [
    "answers",
    "brief",
    /\b(?:short(?:er)?|brief|concise) (?:answer|repl|response)|\bbe (?:brief|concise)|\bbriefly|\banswers short|简短|简洁|簡潔に/i,
  ],
  ["answers", "detailed", /\b(?:long(?:er)?|detailed) (?:answer|repl|response)|\bin detail\b|详细|詳しく/i],
  ["indentation", "tabs", /\b(?:use|prefer|with) tabs\b|制表符|tab ?缩进/i],
  ["indentation", "spaces", /\b(?:use|prefer|with) (?:\w+ )?spaces\b|空格缩进/i],
];

const COMPLAINTS: [name: string, value: string, words: RegExp][] = [
  [
    "answers",
    "brief",
    /^(?:that(?:'s| is| was) |way |much )*too (?:long|verbose|wordy)$|^tl;?dr$|^(?:回答)?太(?:长|啰嗦)了?$/i,
  ],
  [
    "answers",
    "detailed",
    /^(?:that(?:'s| is| was) |way |much )*too (?:short|brief)$|^(?:回答)?太(?:短|简略)了?$/i,
  ],
];

/** Preferences on any other subject. The subject becomes the name, so "always X" conflicts with "never X". */
const HABITS: [value: string, words: RegExp][] = [
  ["never", /^(?:please |from now on,? )*(?:never(?! mind)|don't ever) (.+)/i],
  ["never", /^from now on,? (?:please )?(?:don't|do not) (.+)/i],
  ["never", /^(?:请你?)?(?:以后|今后|永远)[,，]?请?都?(?:不要|别)再?(.+)/],
  ["always", /^(?:please |from now on,? )*always (.+)/i],
  ["always", /^from now on,? (?:please )?(.+)/i],
  ["always", /^(?:请你?)?(?:以后|今后)[,，]?请?(?:都要?|总是|一律|要)?(.+)/],
  ["always", /^请你?(?:总是|始终|一律)(.+)/],
  ["never", /^(?:今後|これから|絶対に?)は?、?(.+?)ないで(?:ください|ほしい)?$/],
  ["always", /^(?:今後|これから|いつも|常に)は?、?(?:必ず)?(.+?[てで])(?:ください|ほしい)$/],
  ["preferred", /^I (?:would |much )?prefer (?:to )?(.+)/i],
  ["preferred", /^我(?:更|比较)?(?:喜欢|习惯)(.+)/],
  ["disliked", /^I (?:don't like|do not like|dislike) (.+)/i],
  ["disliked", /^我不喜欢(.+)/],
];

/** The preferences that a message states, or lets one infer. Questions and code state none. */
export function findPreferenceMentions(message: string): PreferenceMention[] {
  const prose = message.replaceAll("’", "'").replace(/```[^]*?(?:```|(?![^]))|^>.*/gm, "");
  const sentences = prose.split(/(?<=[。！？；\n])|(?<=[.!?;])\s/).map((sentence) => sentence.trim());
  return sentences
    .filter((sentence) => sentence.length <= 160 && !/(?:[?？吗]|[すん]か。?)$/.test(sentence))
    .flatMap((sentence) => readSentence(sentence.replace(/[.!;。！；]+$/, "")));
}

function readSentence(sentence: string): PreferenceMention[] {
  if (describesHabit(sentence)) return [];
  const nickname = /^(?:please )?call me (\p{Lu}[\p{L}-]*)$|^请?(?:以后)?叫我(.{1,12})$/u.exec(
    sentence.replace(/^[CP]/, (letter) => letter.toLowerCase()),
  );
  if (nickname) return [{ name: "name", value: (nickname[1] ?? nickname[2])!, source: "stated" }];
  const preference = sentence.replace(ALTERNATIVE, "").replace(/[,，]\s*(?:not\b|不要|别).*/i, "");
  const source = LASTING.test(sentence) ? "stated" : "inferred";
  const topics = [...(NEGATED.test(preference) ? [] : TOPICS), ...COMPLAINTS].filter(([, , words]) =>
    words.test(preference),
  );
  if (topics.length > 0) return topics.map(([name, value]) => ({ name, value, source }));
  const wish = isEnglishCommand(sentence) ? sentence.replace(LIKE_FROM_NOW_ON, "From now on") : sentence;
  for (const [value, words] of HABITS) {
    const name = words.exec(wish)?.[1]?.trim();
    if (name) return [{ name, value, source: "stated" }];
  }
  return [];
}
