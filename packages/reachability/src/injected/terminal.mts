import { randomInt } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import type * as Pty from "@lydell/node-pty";
import type * as Xterm from "@xterm/headless";
import type { TerminalJob } from "./job.mjs";
import { asApplicationKey, isPrintable } from "./keys.mjs";
import { killGroupOnExit, Program, until, type OnOutput } from "./program.mjs";
import { Screen } from "./screen.mjs";

/** An operating system command that no terminal uses. It is random, so that no text that the program shows holds it. */
const EXIT_CODE_OSC = randomInt(10_000, 1_000_000_000);

/**
 * Runs the line "$1" as a login shell would. Ctrl+C signals every process at the terminal, so the shells
 * trap signals and leave them to the program. The kernel may drop unread output when a terminal closes, so
 * the status is sent after it through the terminal, and the shell then waits to be killed.
 */
const SESSION_SCRIPT = `trap : INT QUIT TERM HUP
(trap : INT QUIT TERM HUP; line=$1; shift; eval "$line")
printf '\\033]${EXIT_CODE_OSC};%s\\007' $?
kill -s STOP $$`;

/** A program that has written nothing for this long has finished drawing. */
const QUIET_MS = 60;
/** The longest wait for a program to react to a key, or to stop drawing, since a spinner never does. */
const PATIENCE_MS = 300;
/** How long a program that prints no prompt is given to start. */
const START_MS = 2000;
/** Node's readline takes a key within 500 ms of an escape for part of the same key. */
const ESCAPE_MS = 600;
const SAVE_MS = 200;

/** The scenario's command, on a pseudo-terminal that is its controlling terminal. */
export class TerminalProgram extends Program {
  readonly screen: Screen;
  protected readonly group: number;
  private readonly pty: Pty.IPty;
  private readonly saving: NodeJS.Timeout;
  private lastOutputAt: number | undefined;
  private lastPress: string | undefined;
  private isDrawn = Promise.resolve();

  constructor(
    line: string,
    env: NodeJS.ProcessEnv,
    private readonly job: TerminalJob,
    onOutput: OnOutput,
  ) {
    super();
    const require = createRequire(job.libraries);
    this.screen = new Screen(require("@xterm/headless") as typeof Xterm, job);
    this.pty = (require("@lydell/node-pty") as typeof Pty).spawn(
      "/bin/sh",
      ["-c", SESSION_SCRIPT, "sh", line],
      {
        name: "xterm-256color",
        cols: job.columns,
        rows: job.rows,
        env,
      },
    );
    this.group = this.pty.pid;
    killGroupOnExit(this.group);
    this.screen.answerQueries((answer) => this.write(answer));
    this.screen.terminal.parser.registerOscHandler(EXIT_CODE_OSC, (status) => {
      this.status ??= Number(status);
      this.closed = true;
      this.pty.kill("SIGKILL");
      return true;
    });
    this.pty.onData((text) => {
      this.lastOutputAt = performance.now();
      this.stdout += text;
      this.isDrawn = this.screen.write(text);
      onOutput("stdout", text);
    });
    this.pty.onExit(({ exitCode, signal }) => {
      void this.isDrawn.then(() => {
        this.status ??= signal ? 128 + signal : exitCode;
        this.closed = true;
      });
    });
    // At its time limit the driver is killed without warning, and the gate still needs the screen.
    this.saving = setInterval(() => this.saveScreen(), SAVE_MS).unref();
  }

  write(text: string): void {
    if (!this.closed && text !== "") this.pty.write(text);
  }

  async finish(): Promise<void> {
    await until(() => this.closed);
  }

  /** Sends the bytes of one key. */
  press(bytes: string): void {
    this.write(this.screen.terminal.modes.applicationCursorKeysMode ? asApplicationKey(bytes) : bytes);
  }

  /** Types at a person's pace: programs take keys that arrive together for a paste, or for one unknown key. */
  async type(presses: readonly string[]): Promise<void> {
    if (presses.length > 0) await until(() => this.closed || this.lastOutputAt !== undefined, START_MS);
    let echoes = true;
    for (const [at, press] of presses.entries()) {
      if (this.lastPress === "\x1b") await sleep(ESCAPE_MS);
      const continuesText = at > 0 && isPrintable(press) && isPrintable(presses[at - 1]!);
      if (!continuesText) await this.settle();
      const before = this.lastOutputAt;
      this.press((this.lastPress = press));
      // A password is not echoed, and waiting in full for each of its characters would take too long.
      const limit: number = continuesText && !echoes ? 0 : PATIENCE_MS;
      await sleep(1);
      echoes = await until(() => this.closed || this.lastOutputAt !== before, limit, 1);
    }
    await this.isDrawn;
  }

  /** Waits for the program to stop drawing. */
  async settle(): Promise<void> {
    const began = performance.now();
    const isQuiet = (): boolean => performance.now() - Math.max(began, this.lastOutputAt ?? 0) > QUIET_MS;
    await until(() => this.closed || isQuiet(), PATIENCE_MS);
  }

  /** Leaves the screen as it is now for the gate to report. */
  keepScreen(): void {
    clearInterval(this.saving);
    this.saveScreen();
  }

  private saveScreen(): void {
    const { screenFile } = this.job;
    writeFileSync(`${screenFile}.new`, this.screen.text());
    renameSync(`${screenFile}.new`, screenFile);
  }
}
