// What a person did with a program, and what it showed them. It holds secrets, so it is never written down.

export interface KeyPress {
  bytes: string;
  /** What the terminal showed when the key was pressed. */
  screen: string;
  /** In milliseconds, on any clock. */
  at: number;
}

export interface TerminalCapture {
  kind: "terminal";
  presses: KeyPress[];
  lastScreen: string;
  /** Absent when the person ended the recording while the program ran. */
  exitCode: number | undefined;
}

/** Some input, and the output that came before any more input. */
export interface Exchange {
  stdin: string;
  stdout: string;
}

export interface PipeCapture {
  kind: "pipe";
  exchanges: Exchange[];
  stderr: string;
  exitCode: number | undefined;
}

export type Capture = TerminalCapture | PipeCapture;
