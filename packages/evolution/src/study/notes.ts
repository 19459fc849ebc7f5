import type { Ledger, Query } from "#ledger";
import { isoTime } from "../time.js";
import { openWorkspace, type EvolutionOptions } from "../workspace.js";

/** One attempt at a note. Its subject is the topic, and its status `noted`, or `rejected` with a reason. */
export const STUDY = "study";
export const NOTES = { kind: STUDY, status: "noted" };

export interface Topic {
  topic: string;
  /** What put it on the list. */
  source: "policy" | "blind spot" | "reflection";
  /** The role under which the policy names it. */
  role?: string;
}

export interface NoteData extends Topic {
  version: 1;
  /** A model's text, each paragraph on one line. */
  paragraphs: string[];
}

export interface Note extends Omit<NoteData, "version"> {
  id: number;
  at: string;
}

/** Newest first. */
export function readNotes(ledger: Ledger, query: Query = {}): Note[] {
  return ledger
    .list<NoteData>({ ...query, ...NOTES, newestFirst: true })
    .flatMap(({ id, at, data: { version, ...note } }) =>
      version === 1 ? { id, at: isoTime(at), ...note } : [],
    );
}

/** The study notes, newest first. */
export async function listNotes(options: EvolutionOptions = {}): Promise<Note[]> {
  return readNotes((await openWorkspace(options)).ledger);
}
