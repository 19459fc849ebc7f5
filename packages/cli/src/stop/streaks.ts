import { createHash } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { openRepository, readIfPresent, writeAtomically } from "#core";
import type { Streak } from "./patience.js";
import type { StopEvent } from "./protocol.js";

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

const storedSchema = z.object({
  version: z.literal(1),
  cause: z.string(),
  tree: z.string().optional(),
  identical: z.int(),
  inTurn: z.int(),
});

/** One file for each agent and working tree, so that agents side by side do not use up each other's attempts. */
export async function streakFile(cwd: string, event: StopEvent): Promise<string> {
  const { stateDir, root } = await openRepository(cwd);
  const name = createHash("sha256").update(JSON.stringify([root, event.session_id, event.agent_id]));
  return join(stateDir, "stops", `${name.digest("hex").slice(0, 32)}.json`);
}

export async function readStreak(file: string): Promise<Streak | undefined> {
  const bytes = await readIfPresent(file);
  try {
    return bytes && storedSchema.parse(JSON.parse(bytes.toString()));
  } catch {
    return undefined;
  }
}

/** Also removes the streaks of conversations that ended long ago. */
export async function writeStreak(file: string, streak: Streak): Promise<void> {
  await writeAtomically(file, JSON.stringify({ version: 1, ...streak }));
  for (const name of await readdir(dirname(file))) {
    const path = join(dirname(file), name);
    const modified = (await stat(path).catch(() => undefined))?.mtimeMs;
    if (modified !== undefined && modified < Date.now() - KEPT_MS) await rm(path, { force: true });
  }
}
