// The notation of `keys`: text, with names such as <Enter> in it. The bytes are those that xterm sends.

const ESC = "\x1b";

/** Keys that send one character. Alt puts an escape before it. */
const CHARACTERS = { Enter: "\r", Tab: "\t", Backspace: "\x7f", Escape: ESC, Space: " ", Less: "<" };
/** Keys that send `ESC [ LETTER`, or `ESC O LETTER` once the program has asked for application cursor keys. */
const CURSOR_KEYS = { Up: "A", Down: "B", Right: "C", Left: "D", Home: "H", End: "F" };
/** Keys that send `ESC O LETTER`. */
const FUNCTION_KEYS = { F1: "P", F2: "Q", F3: "R", F4: "S" };
/** Keys that send `ESC [ NUMBER ~`. */
const EDITING_KEYS = { Insert: 2, Delete: 3, PageUp: 5, PageDown: 6 };
const NUMBERED_KEYS = { ...EDITING_KEYS, F5: 15, F6: 17, F7: 18, F8: 19, F9: 20, F10: 21, F11: 23, F12: 24 };
/** By xterm's bit mask, in which Shift is 1, Alt is 2 and Ctrl is 4. */
const MODIFIERS = [
  "",
  "Shift+",
  "Alt+",
  "Alt+Shift+",
  "Ctrl+",
  "Ctrl+Shift+",
  "Ctrl+Alt+",
  "Ctrl+Alt+Shift+",
];

function* allKeys(): Generator<[name: string, bytes: string]> {
  for (const [name, bytes] of Object.entries(CHARACTERS)) {
    yield [name, bytes];
    yield [`Alt+${name}`, ESC + bytes];
  }
  yield ["Esc", ESC];
  yield ["Shift+Tab", `${ESC}[Z`];
  yield ["Ctrl+Space", "\0"];
  for (const [mask, prefix] of MODIFIERS.entries()) {
    const modifier = mask === 0 ? "" : `;${mask + 1}`;
    for (const [name, letter] of Object.entries({ ...CURSOR_KEYS, ...FUNCTION_KEYS })) {
      const plain = name in CURSOR_KEYS ? "[" : "O";
      yield [prefix + name, `${ESC}${modifier ? `[1${modifier}` : plain}${letter}`];
    }
    for (const [name, number] of Object.entries(NUMBERED_KEYS))
      yield [prefix + name, `${ESC}[${number}${modifier}~`];
  }
  for (const character of "ABCDEFGHIJKLMNOPQRSTUVWXYZ\\]^_")
    yield [`Ctrl+${character}`, String.fromCharCode(character.charCodeAt(0) & 0x1f)];
  for (const character of "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
    yield [`Alt+${character}`, ESC + character.toLowerCase()];
}

const KEYS = [...allKeys()];
const BYTES_BY_NAME = new Map(KEYS.map(([name, bytes]) => [`<${name.toLowerCase()}>`, bytes]));
/** Where two names send the same bytes, as Enter and Ctrl+M do, the first is used. */
const NAME_BY_BYTES = new Map(KEYS.toReversed().map(([name, bytes]) => [bytes, `<${name}>`]));
const NAME = /(<[A-Za-z][\w+-]*[\\\]^]?>)/;

export const KEY_NAMES = KEYS.map(([name]) => `<${name}>`);

/** The first `<Name>` in some keys that names no key. */
export function findUnknownKey(keys: string): string | undefined {
  return keys.split(NAME).find((part, at) => at % 2 === 1 && !BYTES_BY_NAME.has(part.toLowerCase()));
}

/** The bytes of each key press. Text with an escape in it, such as a bracketed paste, stays in one piece. */
export function keyPresses(keys: string | readonly string[] = []): string[] {
  const parts = [keys].flat().flatMap((it) => it.split(NAME));
  return parts.flatMap(
    (part) => BYTES_BY_NAME.get(part.toLowerCase()) ?? (part.includes(ESC) ? part : Array.from(part)),
  );
}

/** The reverse of `keyPresses`, with one item for each named key and each stretch of text. */
export function keyNotation(presses: readonly string[]): string[] {
  const items: { text: string; isPlain: boolean }[] = [];
  for (const press of presses) {
    const last = items.at(-1);
    const isPlain = isPrintable(press);
    if (isPlain && last?.isPlain) last.text += press;
    else items.push({ text: press, isPlain });
  }
  return items.map(
    ({ text, isPlain }) =>
      (isPlain ? undefined : NAME_BY_BYTES.get(text)) ??
      text.replace(new RegExp(NAME, "g"), (name) => `<Less>${name.slice(1)}`),
  );
}

export function isPrintable(press: string): boolean {
  return !/\p{Cc}/u.test(press);
}

/** What a cursor key sends after the program has asked for application cursor keys. */
export function asApplicationKey(press: string): string {
  return /^.\[[A-DHF]$/.test(press) && press.startsWith(ESC) ? press.replace("[", "O") : press;
}
