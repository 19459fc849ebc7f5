import type * as Xterm from "@xterm/headless";
import type { TerminalSize } from "./job.mjs";

const SCROLLBACK_LINES = 5000;

/** What a terminal shows, given all that a program has written to it. */
export class Screen {
  readonly terminal: Xterm.Terminal;

  constructor({ Terminal }: typeof Xterm, { columns, rows }: TerminalSize) {
    this.terminal = new Terminal({
      cols: columns,
      rows,
      scrollback: SCROLLBACK_LINES,
      windowOptions: { getWinSizeChars: true },
      allowProposedApi: true,
      logLevel: "off",
    });
  }

  /** Settles once the text is on the screen. */
  write(text: string): Promise<void> {
    return new Promise((done) => this.terminal.write(text, done));
  }

  /** Has `reply` called with the answers to the program's queries, such as for the cursor's position. */
  answerQueries(reply: (answer: string) => void): void {
    this.terminal.onData(reply);
    // Without a display, xterm.js has no colours to report. These are white text on black.
    for (const [code, colour] of [
      [10, "ffff/ffff/ffff"],
      [11, "0000/0000/0000"],
    ] as const) {
      this.terminal.parser.registerOscHandler(code, (data) => {
        if (data === "?") reply(`\x1b]${code};rgb:${colour}\x1b\\`);
        return true;
      });
    }
  }

  /** How many lines have scrolled off the top. */
  get scrolled(): number {
    return this.terminal.buffer.active.baseY;
  }

  /** The visible text, after the lines that have scrolled off since `scrolled` was `since`. Wrapped lines are joined. */
  text(since = Infinity): string {
    const buffer = this.terminal.buffer.active;
    let text = "";
    for (let at = Math.min(since, buffer.baseY); at < buffer.length; at++) {
      const continues = buffer.getLine(at + 1)?.isWrapped;
      const line = buffer.getLine(at)!.translateToString(true);
      text += continues ? line : `${line.trimEnd()}\n`;
    }
    return text.trimEnd();
  }
}
