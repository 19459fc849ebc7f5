// "Token" also means a cursor, a unit of text and a crypto asset. A model cannot work without those.

const nameOf = (words: string): RegExp => new RegExp(`^-*(?:(?:${words})[_-]?)+tokens?$`, "i");

/** Every word of the name must be one of these: `facebookPageToken` is a credential. */
const CURSOR = nameOf(
  "x|ms|new|next|prev|previous|last|first|start|starting|end|before|after|forward|backward|page|paging|" +
    "pagination|continuation|continue|cursor|marker|scroll|skip|offset|sync|delta|resume|resumption|" +
    "progress|idempotency",
);
const TEXT_OR_ASSET = nameOf(
  "max|min|num|total|used|remaining|new|input|output|prompt|completion|reasoning|thinking|cache|cached|read|" +
    "write|creation|context|cost|price|per|stop|eos|bos|pad|unk|special|top|" +
    "base|quote|from|to|buy|sell|src|dst|native|gas|fee|reward|collateral|underlying|wrapped|supported",
);

/** `ETH`, `stETH`, `1INCH`, `USDC.e`, `BTC/USD`, `sol`. */
const TICKER = /^\$?(?:[a-z]{0,3}\d?[A-Z]{1,6}\d?(?:\.[a-z]|[/-][A-Z]{2,6})?|[A-Za-z][a-z]{0,3})$/;
/** The address of an Ethereum account or token contract, which is public. */
export const ADDRESS = /^0x[\da-f]{40}$/i;
/** A word, a number, punctuation, or a tokenizer's marker such as `<|end|>`. */
const PIECE_OF_TEXT =
  /^\s*(?:\p{L}\p{Ll}{0,11}|\p{Lo}{1,6}|[\d,.]{1,12}|[\p{P}\p{S}]{0,4}|<[|/]?\w{1,20}\|?>)$/u;

/** A record with one of these fields describes an asset or a piece of text. */
export const DESCRIBING_FIELDS = ["symbol", "ticker", "decimals", "logprob"];

/** `ambiguous`: the value decides. A name in capitals is a variable's, and those hold credentials. */
export function kindOfToken(name: string): "cursor" | "ambiguous" | "credential" {
  if (name === name.toUpperCase()) return "credential";
  if (CURSOR.test(name)) return "cursor";
  return /^tokens?$/i.test(name) || TEXT_OR_ASSET.test(name) ? "ambiguous" : "credential";
}

/** Whether a value under a name that sounds like a secret's is a cursor, a ticker, a count or a word. */
export function isPublicToken(name: string, value: string): boolean {
  const kind = kindOfToken(name);
  if (kind !== "ambiguous") return kind === "cursor";
  if (TICKER.test(value) || ADDRESS.test(value)) return true;
  // Under plain `token`, a word may be a password, and a number a one-time code.
  return name.toLowerCase() !== "token" && PIECE_OF_TEXT.test(value);
}

/** The whole name that ends at `end`. The letter of an escaped line break is no part of it. */
export function nameEndingAt(text: string, end: number): string {
  return /(?:\\[nrt])?([\w-]*)$/.exec(text.slice(Math.max(0, end - 80), end))![1]!;
}
