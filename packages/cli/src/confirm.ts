import { createInterface } from "node:readline/promises";
import { GateError } from "#core";

/** Asks on the terminal. Anything but a yes is a no. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false, signal });
  process.stderr.write(`${question} [y/N] `);
  try {
    for await (const answer of lines) return /^y(es)?$/i.test(answer.trim());
    signal.throwIfAborted();
    return false;
  } finally {
    lines.close();
  }
}

export function confirmSigning(signal: AbortSignal): Promise<boolean> {
  if (!process.stdin.isTTY) {
    throw new GateError(
      "Nothing was signed: there is no terminal to ask on.",
      "Pass --yes to sign what is shown.",
    );
  }
  return confirm("Sign this?", signal);
}
