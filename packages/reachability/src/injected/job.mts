import type { ModelEntry } from "../scenario/model-schema.js";
import type { Scenario, Step } from "../scenario/schema.js";

/** What the gate asks of the driver. This folder's files run inside the sandbox, so they import only each other. */
export interface Job {
  line: string;
  input: string;
  /** For the program, not for the driver. */
  env: Record<string, string>;
  steps: Step[];
  server: (NonNullable<Scenario["server"]> & { variable: string }) | undefined;
  /** `files` are those in which the driver must put the stub's address. */
  model: { replies: ModelEntry[]; variables: readonly string[]; files: string[] } | undefined;
  terminal: TerminalJob | undefined;
  /** The program would not end by itself, so it is stopped after the last step. */
  stops: boolean;
  dumps: string;
  problemFile: string;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface TerminalJob extends TerminalSize {
  /** A path from which the libraries for terminals can be required. */
  libraries: string;
  /** Where the driver keeps the text of the screen. */
  screenFile: string;
  /** What the screen, with all that has scrolled off it, must hold at the end. */
  expected: string | string[] | undefined;
}

/** A line of JSON that the live driver sends to the gate. The gate's own lines are each a string of input. */
export interface LiveOutput {
  stream: "stdout" | "stderr";
  text: string;
}

/** What the preload writes as `start-PID.json` when a Node process begins. */
export interface ProcessStart {
  /** The real path of its main script; absent for `--eval`, standard input and the REPL. */
  main?: string;
  /** Added when it dies of an exception that nothing catches. */
  crashed?: true;
}

/** What it writes as `scripts-PID-THREAD.json` when a thread ends: the text that V8 compiled, by script id. */
export type CompiledScripts = Record<string, { url: string; text: string }>;

/** A file of this name among the dumps has V8 count every block, for c8's reports. */
export type KeepCounts = "keep-counts";

/** What compile.mts is asked about one version of a file. */
export interface CompileRequest {
  /** Its JavaScript; absent if it does not parse. */
  code: string | undefined;
  /** Its text, if that has types. */
  typed?: string;
}

/** One fact that a Bun or Deno process records of itself. */
export type ProbeEvent =
  /** The path or address of its main script, which is empty if it has none; and that of another script. */
  | [kind: "main" | "script", address: string]
  | [kind: "probe", id: string]
  /** An exception reached the top; and the process lived on, so something handled it. */
  | [kind: "uncaught" | "survived", value: ""];
