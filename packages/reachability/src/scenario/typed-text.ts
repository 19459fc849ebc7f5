import { isPrintable, keyPresses } from "../injected/keys.mjs";

/** The characters on each side of the cursor. */
interface Line {
  left: string[];
  right: string[];
}

type Edit = (line: Line) => unknown;

const toStart: Edit = ({ left, right }) => right.unshift(...left.splice(0));
const toEnd: Edit = ({ left, right }) => left.push(...right.splice(0));
const back: Edit = ({ left, right }) => right.unshift(...left.splice(-1));
const forward: Edit = ({ left, right }) => left.push(...right.splice(0, 1));

const byBytes = (edits: Record<string, Edit>): Map<string, Edit> =>
  new Map(Object.entries(edits).map(([name, edit]) => [keyPresses(name)[0]!, edit]));

/** The keys that edit a line in readline, and in most prompts. */
const EDITS = byBytes({
  "<Backspace>": ({ left }) => left.pop(),
  "<Ctrl+H>": ({ left }) => left.pop(),
  "<Delete>": ({ right }) => right.shift(),
  "<Left>": back,
  "<Right>": forward,
  "<Home>": toStart,
  "<Ctrl+A>": toStart,
  "<End>": toEnd,
  "<Ctrl+E>": toEnd,
});

/** Those that edit a line in readline, and that other programs take for commands. */
const READLINE_EDITS = byBytes({
  "<Ctrl+B>": back,
  "<Ctrl+F>": forward,
  "<Ctrl+D>": ({ right }) => right.shift(),
  "<Ctrl+K>": ({ right }) => right.splice(0),
  "<Ctrl+U>": ({ left }) => left.splice(0),
  "<Ctrl+W>": ({ left }) => left.splice(left.lastIndexOf(" ", -2) + 1),
  "<Tab>": ({ left }) => left.push("*"),
});

export const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];

/** Whether a key press adds to the line or edits it. Any other, such as Enter, ends the line. */
export function staysInLine(press: string): boolean {
  return isPrintable(press) || press.startsWith(PASTE_START) || EDITS.has(press);
}

/** Whether a key press is the first that edits a line after some text. */
export function beginsCorrection(previous: string | undefined, press: string): boolean {
  return previous !== undefined && !EDITS.has(previous) && EDITS.has(press);
}

/** The lines that some key presses give, once their corrections are applied. */
export function typedText(presses: readonly string[]): string {
  return linesOf(presses, EDITS);
}

/** The lines that readline would submit, with `*` for what Tab completes. A key that it ignores ends no line. */
export function submittedText(presses: readonly string[]): string {
  const heeded = presses.filter((it) => staysInLine(it) || READLINE_EDITS.has(it) || /[\r\n]/.test(it));
  return linesOf(heeded, new Map([...EDITS, ...READLINE_EDITS]));
}

function linesOf(presses: readonly string[], edits: ReadonlyMap<string, Edit>): string {
  const lines: Line[] = [{ left: [], right: [] }];
  for (const press of presses) {
    const [line, edit] = [lines.at(-1)!, edits.get(press)];
    if (edit) edit(line);
    else if (!staysInLine(press)) lines.push({ left: [], right: [] });
    else
      for (const character of press.replace(PASTE_START, "").replace(PASTE_END, ""))
        line.left.push(character);
  }
  return lines.map(({ left, right }) => left.join("") + right.join("")).join("\n");
}
