import { environmentSecrets, MASK } from "#core";
import { secretsIn, withoutCredentials } from "../model/credentials.js";
import { GAP, lettersAndDigits } from "./steady-text.js";

/** Anything shorter would match ordinary text everywhere. */
const MIN_LENGTH = 4;
/** A word that shares this many characters in a row with a secret is taken for a part of it. */
const SHARED_RUN = 6;
/** A typed word of this length with which a secret begins or ends is taken for a part of it. */
const TYPED_PART = /[\w-]{8,}/g;

/** The secrets of one recording. One that is recognised anywhere, as after `--token`, is removed everywhere. */
export class Secrets {
  private readonly values = new Set(environmentSecrets());

  add(values: Iterable<string>): void {
    for (const value of values) if (value.length >= MIN_LENGTH) this.values.add(value);
  }

  /** Adds those that some data holds, by their shape or by the name that they stand under. */
  findIn(data: unknown): void {
    this.add(secretsIn(data));
  }

  /** A copy with a placeholder for each secret, which a replay can use in its place. */
  mask<T>(data: T): T {
    return withoutCredentials(data, this.values);
  }

  /** Like `mask`, for a line in which a person may have broken off a secret. */
  maskTyped(line: string): string {
    const isPart = (word: string): boolean =>
      [...this.values].some((it) => !it.includes("://") && (it.startsWith(word) || it.endsWith(word)));
    return this.mask(line).replace(TYPED_PART, (word) => (isPart(word) ? MASK : word));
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

/**
 * Whether a line was typed at a prompt that hides it, as a password is. `jjk` moves through a menu.
 *
 * @param before The screen at the line's first key. It may hold the same word, as a prompt for `admin` does.
 */
export function wasHidden(line: string, before: string, after: string): boolean {
  if (new Set(line).size <= 2 && !/^\d{4,}$/.test(line)) return false;
  if (withoutBullets(before) === withoutBullets(after)) return true;
  // A program may wrap a line, with a border between its parts.
  const essence = lettersAndDigits(line) === "" ? withoutBullets : lettersAndDigits;
  const shown = essence(after);
  const words = line.split(/\s+/).map(essence);
  const unseen = words.filter((word) => !shown.includes(word)).join("");
  return unseen !== "" && unseen.length * 2 >= words.join("").length;
}

/** A prompt may show one of these for each character of a password. */
const withoutBullets = (text: string): string => text.replace(/[\s*•●▪·]/g, "");
