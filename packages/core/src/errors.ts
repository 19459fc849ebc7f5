import { isBundled, LEAVE_EXTERNAL } from "./installation.js";

/** The gate cannot judge. `message` names the cause; `remedy` says what to do about it. */
export class GateError extends Error {
  override readonly name = "GateError";
  readonly remedy: string;

  constructor(message: string, remedy: string, options?: ErrorOptions) {
    super(message, options);
    this.remedy = remedy;
  }
}

export interface Failure {
  message: string;
  remedy: string;
}

export function describeFailure(error: unknown): Failure {
  if (error instanceof GateError) return { message: error.message, remedy: error.remedy };
  const message = error instanceof Error ? error.message : String(error);
  if (errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT") {
    return {
      message,
      remedy: "Free some space for the repository and the temporary directory, then try again.",
    };
  }
  if (error instanceof Error && "syscall" in error) {
    return { message, remedy: "Check the path, its permissions and the free disk space, then try again." };
  }
  return {
    message: `Unexpected failure: ${message}`,
    remedy: isBundled()
      ? LEAVE_EXTERNAL
      : "Try again. If it repeats, report it as a bug in fitness-gate, with this message.",
  };
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
