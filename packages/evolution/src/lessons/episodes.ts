import type { Refusal, Setback, ToolError } from "../patterns/setbacks.js";
import { Phrases } from "../tasks/words.js";
import type { LandedPatch } from "./landed.js";

/** How many of the latest unanswered setbacks a patch is compared with. */
const LOOK_BACK = 5;

export interface Episode {
  setbacks: Setback[];
  fix: LandedPatch;
}

/** What the ledger and git know besides the setbacks themselves. */
export interface Evidence {
  /** The files that each refused head changed. */
  refusedFiles: ReadonlyMap<string, string[]>;
  /** Whether, between two entries, the tool succeeded on the input on which it had failed. */
  succeeded(error: ToolError, afterId: number, beforeId: number): boolean;
}

/** Cuts the setbacks of one cause into runs, each with the patch that ended it. Both lists are oldest first. */
export function findEpisodes(
  like: readonly Setback[],
  patches: readonly LandedPatch[],
  leastCount: number,
  evidence: Evidence,
): Episode[] {
  const episodes: Episode[] = [];
  // The run begins at `start`. No patch has answered those from `open` on, and `next` comes after this patch.
  let [start, open, next] = [0, 0, 0];
  for (const [index, fix] of patches.entries()) {
    while (next < like.length && like[next]!.id < fix.id) next++;
    const [recurs, superseded] = [like[next]?.id ?? Infinity, patches[index + 1]?.id ?? Infinity];
    const answers = (setback: Setback): boolean =>
      setback.kind === "refusal"
        ? mendsRefusal(fix, setback, evidence)
        : (recurs === Infinity && namesTool(fix, setback)) ||
          evidence.succeeded(setback, fix.id, Math.min(recurs, superseded));
    if (!like.slice(Math.max(open, next - LOOK_BACK), next).some(answers)) continue;
    open = next;
    if (next - start < leastCount) continue;
    episodes.push({ setbacks: like.slice(start, next), fix });
    start = next;
  }
  return episodes;
}

/** The next patch to land may be about something else. A fix grows from the refused one, or does its work again. */
function mendsRefusal(fix: LandedPatch, { check, files, head = "" }: Refusal, evidence: Evidence): boolean {
  if (fix.passed && !fix.passed.includes(check)) return false;
  if (fix.commits.has(head)) return true;
  // A failed test, or a function that lost its last caller, is not in a file that the patch changed.
  const changed = evidence.refusedFiles.get(head) ?? [];
  const places = files.some((file) => changed.includes(file)) ? files : [...files, ...changed];
  return places.some((file) => fix.files.includes(file));
}

function namesTool({ files, reason }: LandedPatch, { tool, message }: ToolError): boolean {
  return (
    files.some((file) => message.includes(file)) ||
    new Phrases(files.join(" ")).has(tool) ||
    new Phrases(reason).has(`${tool} tool`)
  );
}
