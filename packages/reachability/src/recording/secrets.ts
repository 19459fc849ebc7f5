import { environmentSecrets, mask, MASK } from "#core";
import { withoutCredentials } from "../model/credentials.js";
import { GAP } from "./steady-text.js";

/** Anything shorter would match ordinary text everywhere. */
const MIN_LENGTH = 4;
/** A word that shares this many characters in a row with a secret is taken for a part of it. */
const SHARED_RUN = 6;

/** The secrets of one recording. One that is recognised anywhere, as after `--token`, is removed everywhere. */
export class Secrets {
  private readonly values = new Set(environmentSecrets());

  add(values: Iterable<string>): void {
    for (const value of values) if (value.length >= MIN_LENGTH) this.values.add(value);
  }

  /** Adds those that some data holds, by their shape or by the name that they stand under. */
  findIn(data: unknown): void {
    const masked = leavesOf(mask(data));
    this.add(leavesOf(data).flatMap((text, at) => maskedParts(text, masked[at] ?? text)));
  }

  /** A copy with a placeholder for each secret, which a replay can use in its place. */
  mask<T>(data: T): T {
    return withoutCredentials(data, this.values);
  }

  /** Output with a gap for each word that holds a part of a secret, since programs wrap and shorten keys. */
  cutFrom(output: string): string {
    const secrets = [...this.values];
    const isShared = (run: string): boolean => secrets.some((secret) => secret.includes(run));
    const holdsPart = (word: string): boolean =>
      word.includes(MASK) ||
      word.split(/[^\p{L}\p{N}]+/u).some((run) => run.length >= MIN_LENGTH && isShared(run)) ||
      Array.from({ length: word.length - SHARED_RUN + 1 }, (_, at) => word.slice(at, at + SHARED_RUN)).some(
        isShared,
      );
    return this.mask(output).replace(/\S+/g, (word) => (holdsPart(word) ? GAP : word));
  }
}

/** Whether a line was typed at a prompt that hides it, as a password is. `jjk` moves through a menu. */
export function wasHidden(line: string, screen: string): boolean {
  if (new Set(line).size <= 2 && !/^\d{4,}$/.test(line)) return false;
  // A program may wrap a line, with a border between its parts.
  const shown = lettersAndDigits(screen);
  const words = line.split(/\s+/).map(lettersAndDigits);
  const unseen = words.filter((word) => !shown.includes(word)).join("");
  return unseen !== "" && unseen.length * 2 >= words.join("").length;
}

export function lettersAndDigits(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}

function leavesOf(data: unknown): string[] {
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(leavesOf) : [String(data)];
}

/** The parts of `text` in whose place `masked` has the placeholder. */
function maskedParts(text: string, masked: string): string[] {
  const [first = "", ...kept] = masked.split(MASK);
  let at = first.length;
  return kept.map((next, index) => {
    const end = index === kept.length - 1 ? text.length - next.length : text.indexOf(next, at + 1);
    const part = text.slice(at, end);
    at = end + next.length;
    return part;
  });
}
