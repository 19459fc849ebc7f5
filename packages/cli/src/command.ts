export const EXIT = { approve: 0, reject: 1, error: 2, review: 3 } as const;

export interface Option {
  type: "string" | "number" | "boolean";
  describe: string;
  /** May be repeated; the value is then a list. */
  array?: true;
  choices?: readonly string[];
  default?: string | number | boolean;
  required?: true;
}

/** A command as data, so that `--help` loads none of the code behind it. */
export interface Command {
  /** The name and its positionals: `why <target>`, `explain [rule]`, `forget <keys..>`. */
  usage: string;
  summary: string;
  /** Keyed by flag name. A boolean `cache` that defaults to true gives `--no-cache`. */
  options?: Record<string, Option>;
  /** Formats besides `text` and `json`. */
  formats?: readonly string[];
  /** Takes arguments after `--`. */
  rest?: true;
  /** Left out by a command that only groups others. */
  load?: () => Promise<Handler<never>>;
  subcommands?: readonly Command[];
}

export interface Call<Args> {
  /** Options and positionals, in camel case. */
  args: Args;
  /** What followed `--`. */
  rest: string[];
  /** Absolute. */
  cwd: string;
  format: string;
  /** Aborted on SIGINT, SIGTERM and SIGHUP. The process ends once the handler has cleaned up. */
  signal: AbortSignal;
  /** A passing line on standard error, shown on a terminal only. */
  progress: (message: string) => void;
}

export interface Outcome {
  status: number;
  /** Printed for `--format json`. Left out by a command that has written its own output. */
  json?: unknown;
  /** Printed for every other format. Text from users or patches must have passed `printable`. */
  text?: () => string;
}

/** Throws `GateError` for bad input, which ends in exit status 2 with the cause and the remedy. */
export type Handler<Args> = (call: Call<Args>) => Promise<Outcome>;
