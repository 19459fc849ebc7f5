import { appendFile, mkdir, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { describeFailure, readIfPresent, type Repository } from "#core";
import { excerpt } from "./text.js";
import { statePath, type EvolutionOptions } from "./workspace.js";

const FILE = "failures.jsonl";
const ROTATE_AT_BYTES = 256 * 1024;

const failureSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  what: z.string(),
  message: z.string(),
});
export type RecordedFailure = z.output<typeof failureSchema>;

/**
 * Keeps a failure for `health`, and gives its message. It has a file of its own, because the ledger is
 * what usually failed.
 */
export async function noteFailure(
  repository: Repository | undefined,
  what: string,
  error: unknown,
  { clock = Date.now }: Pick<EvolutionOptions, "clock">,
): Promise<string> {
  const message = excerpt(describeFailure(error).message, 300);
  if (!repository) return message;
  const path = statePath(repository, FILE);
  try {
    await mkdir(dirname(path), { recursive: true });
    await appendFile(path, `${JSON.stringify({ version: 1, at: clock(), what, message })}\n`);
    if ((await stat(path)).size > ROTATE_AT_BYTES) await rename(path, `${path}.1`);
  } catch {
    // Nothing can be written here, which `health` finds out by trying.
  }
  return message;
}

/** Oldest first. A line that a full disk cut short is left out. */
export async function readFailures(repository: Repository, since: number): Promise<RecordedFailure[]> {
  const files = await Promise.all(
    [`${FILE}.1`, FILE].map((name) => readIfPresent(statePath(repository, name))),
  );
  return files
    .flatMap((bytes) => bytes?.toString().split("\n") ?? [])
    .flatMap((line) => {
      try {
        return failureSchema.parse(JSON.parse(line));
      } catch {
        return [];
      }
    })
    .filter(({ at }) => at >= since);
}
