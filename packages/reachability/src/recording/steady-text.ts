// Chooses, from what a program printed once, text that it should print every time.
import { unique } from "#core";

/** Stands for text that may not be expected, such as the temporary directory. */
export const GAP = "\0";

/** The temporary directory, dates, times, durations, ids, addresses and terminal codes differ between runs. */
const VOLATILE = new RegExp(
  [
    String.raw`\S*[\0\x1b]\S*`,
    String.raw`\d{4}-\d\d-\d\d\S*|\d\d?[:/]\d\d?[:/]\d\d\S*`,
    String.raw`\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d{4}\b`,
    String.raw`[\d.]+ ?(ms|µs|s|sec|seconds)\b`,
    String.raw`\b(?=[\da-f-]*\d)[\da-f-]{8,}\b|[\d.]*\d{5,}`,
  ].join("|"),
  "gi",
);

/** An interface also shows clocks, versions, short ids, borders, and paths that it has cut to fit. */
const VOLATILE_IN_INTERFACES = new RegExp(
  [
    String.raw`\d\d?:\d\d( ?[ap]m\b)?|\bpid:? ?\d+|\bv?\d+\.\d+\.\d+\S*`,
    String.raw`\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d\d?\b(,? \d{4})?`,
    String.raw`\b(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{6,}`,
    String.raw`(?<!\S)\S*/\S*/\S*|[\u2500-\u259f]| {3,}`,
  ].join("|"),
  "gi",
);

/** A line that a spinner turns on is gone a moment later. */
const SPINNER =
  /[\u2800-\u28ff◐◓◑◒◴◷◶◵◜◝◞◟✢✳✶✻✽]|^\s*[|/\\*·-](\s.*(\.\.\.|…)|\s*$)|(\.\.\.|…)\s*[|/\\-]\s*$/;

const MAX_STRETCH_LENGTH = 200;
const MAX_PIECE_LENGTH = 60;
/** A piece without a letter or a digit is a prompt if it is as short as `>>>`, and decoration otherwise. */
const MAX_PROMPT_LENGTH = 3;
/** A piece with fewer letters may be in an answer by coincidence, unless it is most of a sentence there. */
const MIN_QUOTE_LENGTH = 16;

/** The longest stretch of output that should come out the same next time. */
export function longestSteadyStretch(output: string): string | undefined {
  const parts = output.slice(0, 4000).replace(VOLATILE, GAP).split(GAP);
  const text = longest(parts.map((part) => part.trim())) ?? "";
  const cut = text.slice(0, MAX_STRETCH_LENGTH).replace(/\n.*$|[\ud800-\udbff]$/, "");
  return (text.length <= MAX_STRETCH_LENGTH ? text : cut).trim() || undefined;
}

export interface Reaction {
  /** What was shown before the program reacted. Waiting for any of that would not be waiting at all. */
  before: string;
  after: string;
  /** Earlier screens. Their text can scroll back into view, and then says nothing of this reaction. */
  earlier?: readonly string[];
  /** The text that the person typed. Its echo shows nothing about the program. */
  typed?: string;
  /** What the model said in this recording. Absent when there was no model. */
  said?: readonly string[] | undefined;
}

/** The text to wait for, so that a replay goes on only once the program has reacted as it did here. */
export function steadyPieces({ before, after, earlier = [], typed = "", said }: Reaction): string[] {
  const old = squeeze(before);
  const typedLines = typed.split("\n").map(squeeze).filter(Boolean);
  const isEcho = (piece: string): boolean =>
    typedLines.some((line) => line.includes(piece) || old.includes(piece.replace(line, "").trim()));
  const fresh = (text: string): string[] =>
    piecesOf(text).filter((piece) => !old.includes(squeeze(piece)) && !isEcho(squeeze(piece)));

  const answer = lastOfAnswer(fresh(after).filter(hasWords), said ?? []);
  if (answer !== undefined) return [shorten(answer)];

  // A replay's model reports other counts of tokens, and so other costs.
  const pieces = fresh(said ? after.replace(/(?<!\S)\S*\d\S*/g, GAP) : after);
  const last = pieces.findLast((piece) => hasWords(piece) || piece.length <= MAX_PROMPT_LENGTH);
  const worded = pieces.filter(hasWords);
  const unseen = worded.filter((piece) => !earlier.some((screen) => screen.includes(piece)));
  // The longest says the most, and the last shows that the program has finished drawing.
  return unique([longest(unseen) ?? longest(worded), last].flatMap((piece) => (piece ? shorten(piece) : [])));
}

/** The last piece that shows some of the model's answer. Only letters are compared, since programs render Markdown. */
function lastOfAnswer(pieces: readonly string[], said: readonly string[]): string | undefined {
  const texts = pieces.map(lettersAndDigits);
  // An answer may follow a label, so a piece can be longer than it.
  const quotes = (part: string, text: string): boolean =>
    (part.includes(text) || text.endsWith(part)) &&
    text.length >= Math.min(MIN_QUOTE_LENGTH, part.length / 2);
  const shown = said
    .map((answer) => [answer, ...answer.split(/\n|(?<=[.!?]) /)].map(lettersAndDigits).filter(Boolean))
    .filter((parts) => parts.some((part) => texts.some((text) => quotes(part, text))))
    .flat();
  // The last line of a wrapped sentence may be a single word.
  return pieces.findLast((_, at) =>
    shown.some((part) => quotes(part, texts[at]!) || part.endsWith(texts[at]!)),
  );
}

function piecesOf(text: string): string[] {
  return text
    .split(/\r*\n/)
    .map((line) => line.slice(line.lastIndexOf("\r") + 1))
    .filter((line) => !SPINNER.test(line))
    .flatMap((line) => line.replace(VOLATILE, GAP).replace(VOLATILE_IN_INTERFACES, GAP).split(GAP))
    .map((piece) => piece.trim())
    .filter(Boolean);
}

/** Keeps the end, which is the last to appear. */
function shorten(piece: string): string {
  const characters = Array.from(piece);
  if (characters.length <= MAX_PIECE_LENGTH) return piece;
  return characters
    .slice(-MAX_PIECE_LENGTH)
    .join("")
    .replace(/^\S*\s+/, "");
}

export function lettersAndDigits(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}

const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();
const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
const longest = (texts: readonly string[]): string | undefined =>
  texts.toSorted((a, b) => b.length - a.length)[0];
