import type { LiveOutput, TerminalSize } from "../injected/job.mjs";
import { until } from "../injected/program.mjs";
import { Screen } from "../injected/screen.mjs";
import { loadXterm } from "../scenario/terminal-libraries.js";
import { beginsCorrection, staysInLine, typedText } from "../scenario/typed-text.js";
import type { Exchange, KeyPress, PipeCapture, TerminalCapture } from "./capture.js";
import { createKeyReader, withoutKeyboardSwitches } from "./key-reader.js";
import type { Recorder, Send } from "./live.js";
import { wasHidden } from "./secrets.js";

/** Ctrl+], as in telnet. Ctrl+C belongs to the program. */
const END_KEY = "\x1d";
const ECHO_MS = 1000;

/** Turns off what a stopped program may have left on: colours, a hidden cursor, pasting, focus and the mouse. */
const RESET_MODES = "\x1b[0m\x1b[?25h\x1b[?1;1000;1002;1003;1004;1006;2004l";
const LEAVE_ALTERNATE_SCREEN = "\x1b[?1049l";

export class TerminalRecorder implements Recorder {
  private readonly screen: Screen;
  private readonly readKeys = createKeyReader();
  private readonly presses: KeyPress[] = [];
  private readonly line: string[] = [];
  private screenBeforeLine = "";
  private sent = Promise.resolve();
  private screenWhenEnded: string | undefined;

  constructor(size: TerminalSize) {
    this.screen = new Screen(loadXterm(), size);
  }

  input(text: string | undefined, send: Send): void {
    for (const bytes of this.readKeys(text ?? END_KEY))
      this.sent = this.sent.then(() => this.press(bytes, send));
  }

  private async press(bytes: string, send: Send): Promise<void> {
    if (this.screenWhenEnded !== undefined) return;
    if (!staysInLine(bytes) || beginsCorrection(this.line.at(-1), bytes)) await this.awaitEcho();
    await this.screen.write("");
    const screen = this.screen.text();
    if (this.line.length === 0) this.screenBeforeLine = screen;
    if (staysInLine(bytes)) this.line.push(bytes);
    else this.line.length = 0;
    if (bytes === END_KEY) this.screenWhenEnded = screen;
    else this.presses.push({ bytes, screen, at: performance.now() });
    send(bytes === END_KEY ? undefined : bytes);
  }

  /** A line that is not on the screen is taken for a password, so a slow echo gets its time. */
  private async awaitEcho(): Promise<void> {
    const line = typedText(this.line);
    await until(() => !wasHidden(line, this.screenBeforeLine, this.screen.text()), ECHO_MS);
  }

  output({ text }: LiveOutput): string {
    void this.screen.write(text);
    return withoutKeyboardSwitches(text);
  }

  /** `farewell` gives the person's terminal back as it was. */
  async finish(status: number | undefined): Promise<{ capture: TerminalCapture; farewell: string }> {
    await this.sent;
    await this.screen.write("");
    const { presses, screenWhenEnded, screen } = this;
    const exitCode = screenWhenEnded === undefined ? status : undefined;
    const isAlternate = screen.terminal.buffer.active.type === "alternate";
    return {
      capture: { kind: "terminal", presses, lastScreen: screenWhenEnded ?? screen.text(), exitCode },
      farewell: `${isAlternate ? LEAVE_ALTERNATE_SCREEN : ""}${RESET_MODES}\n`,
    };
  }
}

export class PipeRecorder implements Recorder {
  private readonly exchanges: Exchange[] = [{ stdin: "", stdout: "" }];
  private stderr = "";

  input(text: string | undefined, send: Send): void {
    send(text);
    if (text === undefined) return;
    const last = this.exchanges.at(-1)!;
    // A line stays in one piece, so that a secret in it can be recognised.
    if (last.stdout !== "" && /(^|\n)$/.test(last.stdin)) this.exchanges.push({ stdin: text, stdout: "" });
    else last.stdin += text;
  }

  output({ stream, text }: LiveOutput): string {
    if (stream === "stdout") this.exchanges.at(-1)!.stdout += text;
    else this.stderr += text;
    return text;
  }

  finish(exitCode: number | undefined): { capture: PipeCapture; farewell: string } {
    return {
      capture: { kind: "pipe", exchanges: this.exchanges, stderr: this.stderr, exitCode },
      farewell: "",
    };
  }
}
