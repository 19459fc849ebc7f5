import { PASTE_END, PASTE_START } from "../scenario/typed-text.js";

const ESC = String.raw`\x1b`;

/** A paste, a control string, a control sequence, a key with Alt, or one character. */
const PRESS = new RegExp(
  String.raw`${ESC}\[200~.*?${ESC}\[201~|${ESC}[\]P_].*?(?:\x07|${ESC}\\)|${ESC}\[[0-?]*[ -/]*[@-~]|${ESC}O[A-Z]|${ESC}[^${ESC}]|.`,
  "gsu",
);

/** What a terminal sends by itself: colours, its name, its modes and size, the cursor's position, and focus. */
const REPORT = new RegExp(
  String.raw`^${ESC}(?:[\]P_].+|\[(?:[?>].*|[\d;]*(?:[cnt]|\$y)|\d+;\d+R|[IO]))$`,
  "s",
);

const APPLICATION_CURSOR_KEY = new RegExp(String.raw`(?<=^${ESC})O(?=[A-DHF]$)`);

/** Switches to kitty's and xterm's extended keyboards, whose keys a replay's terminal could not send. */
const KEYBOARD_SWITCH = new RegExp(String.raw`${ESC}\[(?:[<=>][\d;]*u|>[\d;]*m)`, "g");

/**
 * Splits what a person's terminal sends into key presses. Its answers to queries are dropped: the driver's
 * terminal gives those, so that the program meets the same terminal in a recording and in a replay.
 */
export function createKeyReader(): (text: string) => string[] {
  let pending = "";
  return (text) => {
    const all = pending + text;
    const paste = all.lastIndexOf(PASTE_START);
    const complete = paste > all.lastIndexOf(PASTE_END) ? paste : all.length;
    pending = all.slice(complete);
    return (all.slice(0, complete).match(PRESS) ?? [])
      .filter((press) => !REPORT.test(press))
      .map((press) => press.replace(APPLICATION_CURSOR_KEY, "["));
  };
}

export function withoutKeyboardSwitches(output: string): string {
  return output.replace(KEYBOARD_SWITCH, "");
}
