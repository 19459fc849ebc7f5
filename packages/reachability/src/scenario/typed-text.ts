import { isPrintable, keyPresses } from "../injected/keys.mjs";

/** The characters on each side of the cursor. */
interface Line {
  left: string[];
  right: string[];
}

type Edit = (line: Line) => unknown;

const toStart: Edit = ({ left, right }) => right.unshift(...left.splice(0));
const toEnd: Edit = ({ left, right }) => left.push(...right.splice(0));

/** The keys that edit a line in readline, and in most prompts. */
const EDITS = new Map(
  Object.entries<Edit>({
    "<Backspace>": ({ left }) => left.pop(),
    "<Ctrl+H>": ({ left }) => left.pop(),
    "<Delete>": ({ right }) => right.shift(),
    "<Left>": ({ left, right }) => right.unshift(...left.splice(-1)),
    "<Right>": ({ left, right }) => left.push(...right.splice(0, 1)),
    "<Home>": toStart,
    "<Ctrl+A>": toStart,
    "<End>": toEnd,
    "<Ctrl+E>": toEnd,
  }).map(([name, edit]) => [keyPresses(name)[0]!, edit]),
);

export const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];

/** Whether a key press adds to the line or edits it. Any other, such as Enter, ends the line. */
export function staysInLine(press: string): boolean {
  return isPrintable(press) || press.startsWith(PASTE_START) || EDITS.has(press);
}

/** The lines that some key presses give, once their corrections are applied. */
export function typedText(presses: readonly string[]): string {
  const lines: Line[] = [{ left: [], right: [] }];
  for (const press of presses) {
    const [line, edit] = [lines.at(-1)!, EDITS.get(press)];
    if (edit) edit(line);
    else if (!staysInLine(press)) lines.push({ left: [], right: [] });
    else
      for (const character of press.replace(PASTE_START, "").replace(PASTE_END, ""))
        line.left.push(character);
  }
  return lines.map(({ left, right }) => left.join("") + right.join("")).join("\n");
}
