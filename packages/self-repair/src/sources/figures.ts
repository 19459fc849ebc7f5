/** Numbers in these are no statements: code, addresses, footnote marks, and the numbering of lists and steps. */
const NOT_STATED = [
  /https?:\/\/[!-~]+/g,
  /\[\^?\d+\]/g,
  /^[\s>#*_|-]*(?:\(?\d{1,3}(?:\.\d{1,2})*(?:[.):](?!\d)|、)(?![\s*_]*(?![^]))|\d{1,3}(?= ?\|))/gm,
  /^#+ \d+(?:\.\d+)*/gm,
  /(?<=^|\s)\(?\d{1,2}\)/g,
  /(?:\b(?:step|option|part|phase|item|point|question|example)|步骤|方案|选项|第) ?\d+/gi,
  /\d\ufe0f?\u20e3|[①-⒛]/gu,
];
const CODE = /^[ \t]*(```|~~~)[^]*?(?:^[ \t]*\1|(?![^]))|`[^`\n]*[A-Za-z][^`\n]*`/gm;
const LIST_ITEM = /^\s*(?:[-*•] |\(?\d{1,3}[.)、](?!\d))/gm;

const NUMBER_WORD =
  "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|" +
  "(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion";
const FIGURE = new RegExp(
  [
    // Digits that end a name, as in `utf8`, `GPT-4` and `v1.2`, are part of it. A currency's code is no name.
    String.raw`(?:\p{Sc} ?|\b(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|INR)|(?<![A-Za-z_\p{Nd}]|[A-Za-z]-|\p{Nd}[.,]))\p{Nd}+(?:[.,:/-]\p{Nd}+)*(?: ?[%\p{Sc}])?`,
    // A number in words counts with a unit only, since "one moment" and "一下" state nothing.
    String.raw`\b(?:(?:${NUMBER_WORD})[ -]){1,8}(?:dollars?|euros?|pounds?|cents?|percent|degrees?)\b`,
    "百分之[零一二两三四五六七八九十百点]+|[零一二两三四五六七八九十百千万亿]{1,20}(?:美元|欧元|元|块钱|円)",
  ].join("|"),
  "giu",
);

/** The text with its code blanked out. Every offset stays. */
export function withoutCode(text: string): string {
  return text.replace(CODE, (code) => " ".repeat(code.length));
}

/** The figures that a reply states, other than those in `given`. */
export function findFigures(reply: string, given: string): string[] {
  const known = new Set(
    given
      .normalize("NFKC")
      .match(/\p{Nd}+(?:[.,]\p{Nd}+)*/gu)
      ?.flatMap(valuesOf),
  );
  const prose = NOT_STATED.reduce((text, pattern) => text.replace(pattern, " "), withoutCode(reply));
  // "Here are 3 ways" counts the reply's own list.
  const items = reply.match(LIST_ITEM)?.length;
  const figures = prose
    .normalize("NFKC")
    .split(/(?<=[.!?:]\s|[。?\n])/)
    .flatMap((sentence) => {
      const isAside = (figure: string): boolean =>
        /^\d+$/.test(figure) &&
        (/\?\s*$/.test(sentence) || (/:\s*$/.test(sentence) && Number(figure) === items));
      return (sentence.match(FIGURE) ?? []).filter((figure) => !isAside(figure));
    });
  const isGiven = (figure: string): boolean =>
    figure
      .match(/\p{Nd}+(?:[.,]\p{Nd}+)*/gu)
      ?.every((it) => valuesOf(it).some((value) => known.has(value))) ??
    given.toLowerCase().includes(figure.toLowerCase());
  return [...new Set(figures)].filter((figure) => !isGiven(figure));
}

/** `1,200.50` is `1200.5`, and so is `1.200,50` where the comma is the decimal sign. */
function valuesOf(number: string): string[] {
  const withPoint = number.replace(/,(?=\d{3}(?!\d))/g, "");
  const withComma = number.replace(/\.(?=\d{3}(?!\d))/g, "").replace(",", ".");
  const values = [withPoint, ...(number.includes(",") ? [withComma] : [])].map(Number);
  return [number, ...values.filter((it) => !Number.isNaN(it)).map(String)];
}
