import { GateError, listSome, mask, unique } from "#core";
import type { Entry, NewEntry, Query } from "#ledger";
import { excerpt } from "../text.js";
import { isoTime } from "../time.js";
import { openWorkspace, type UserOptions, type Workspace } from "../workspace.js";
import { confidenceNow, SOURCES, strongestFirst, type Claim, type Source } from "./confidence.js";

/** A user's claims are a kind of their own, with the user as actor, so that nothing reads them as shared. */
const KINDS = { shared: "preference", own: "user-preference" };

/** Below this a preference is not passed on, and a user's own no longer hides a shared one. */
export const MIN_CONFIDENCE = 0.1;

type ClaimEntry = Entry<{ version: number; value: string; confidence: number }>;

export interface Preference {
  name: string;
  value: string;
  source: Source;
  /** Now, from 0 to 1. */
  confidence: number;
  since: string;
  /** The other values that were claimed for this name, and lost. */
  overrules: string[];
  /** Whose it is. Absent when it is shared. */
  user?: string;
}

export interface NewPreference {
  name: string;
  value: string;
  /** Default: `stated`. */
  source?: Source;
  /** Above 0, and at most 1. Default: 1 when stated, 0.7 when observed, 0.4 when inferred. */
  confidence?: number;
}

const nameOf = (text: string): string => excerpt(text, 80).toLowerCase();

/** Masked as a pair, since under a name such as "password" any value is a secret. */
const valueOf = (name: string, value: string): string =>
  excerpt(mask({ name: name.trim(), value }).value, 300);

/** The user's own and the shared ones, most confident first. What the user stated outranks a shared value. */
export function listPreferences(workspace: Workspace): Preference[] {
  const shared = winners({ ...workspace, user: undefined });
  if (workspace.user === undefined) return shared;
  const byName = new Map(shared.map((it) => [it.name, it]));
  for (const own of winners(workspace)) {
    const isWish = own.source === "stated" && own.confidence >= MIN_CONFIDENCE;
    if (isWish || own.confidence >= (byName.get(own.name)?.confidence ?? 0)) byName.set(own.name, own);
  }
  return [...byName.values()].sort((a, b) => b.confidence - a.confidence);
}

/** The users who have a preference of their own. */
export function usersWithPreferences({ ledger }: Workspace): string[] {
  return unique(Array.from(ledger.entries({ kind: KINDS.own }), ({ actor = "" }) => actor));
}

/** The winning value of each name that the workspace's user has claimed, most confident first. */
function winners(workspace: Workspace, query: Query = {}): Preference[] {
  const [now, halfLife] = [workspace.ledger.now(), workspace.settings.preferenceHalfLifeDays];
  return [...readClaims(workspace, query).values()]
    .map((claims) => {
      const [winner, ...others] = strongestFirst(claims, now, halfLife) as [Claim, ...Claim[]];
      const { name, value, source, at } = winner;
      const overrules = [...new Set(others.map((claim) => claim.value))].filter((other) => other !== value);
      return {
        name,
        value,
        source,
        confidence: confidenceNow(winner, now, halfLife),
        since: isoTime(at),
        overrules,
        user: workspace.user,
      };
    })
    .sort((a, b) => b.confidence - a.confidence);
}

/** Records a preference, and returns the one that now wins under its name, which may be an older one. */
export async function setPreference(options: NewPreference & UserOptions): Promise<Preference> {
  const { name, value, source = "stated", confidence = SOURCES[source] } = options;
  if (![name, value].every((text) => typeof text === "string" && text.trim() !== "")) {
    throw new GateError("A preference needs a name and a value.", "Give both, as in: language Chinese.");
  }
  if (!Object.hasOwn(SOURCES, source)) {
    throw new GateError(`Unknown source "${source}".`, `Use one of: ${Object.keys(SOURCES).join(", ")}.`);
  }
  if (!(typeof confidence === "number" && confidence > 0 && confidence <= 1)) {
    throw new GateError(`${confidence} is not a confidence.`, "Give a number above 0 and at most 1.");
  }
  const workspace = await openWorkspace(options);
  const subject = addClaim(workspace, { name, value, source, confidence });
  return winners(workspace, { subject })[0]!;
}

/** Adds a claim, unless a recent one says the same: these entries are never pruned. */
export function reinforce(workspace: Workspace, name: string, value: string, source: Source): void {
  const [now, halfLife] = [workspace.ledger.now(), workspace.settings.preferenceHalfLifeDays];
  const claims = readClaims(workspace, { subject: nameOf(name) }).get(nameOf(name)) ?? [];
  const previous = claims.findLast((claim) => claim.source === source);
  if (
    previous?.value === valueOf(name, value) &&
    confidenceNow(previous, now, halfLife) > SOURCES[source] * 0.9
  )
    return;
  addClaim(workspace, { name, value, source, confidence: SOURCES[source] });
}

/** Withdraws every claim under the name. The ledger is append-only, so it still holds their text. */
export function forgetPreference(workspace: Workspace, name: string): void {
  const known = [...readClaims(workspace, {}).keys()];
  if (!known.includes(nameOf(name))) {
    const remedy = known.length > 0 ? `The preferences are: ${listSome(known, 10)}.` : "None is recorded.";
    throw new GateError(`There is no preference named "${name}".`, remedy);
  }
  workspace.ledger.append({
    ...scopeOf(workspace),
    subject: nameOf(name),
    status: "forgotten",
    durable: true,
  });
}

/** The id of the entry that last forgot this name. Earlier tasks must not bring the preference back. */
export function forgottenAt(workspace: Workspace, name: string): number {
  return entriesOf(workspace, { subject: nameOf(name), status: "forgotten" }).at(-1)?.id ?? 0;
}

function addClaim(workspace: Workspace, { name, value, source, confidence }: Omit<Claim, "at">): string {
  const data = { version: 1, value: valueOf(name, value), confidence };
  return workspace.ledger.append({
    ...scopeOf(workspace),
    subject: nameOf(name),
    status: source,
    data,
    durable: true,
  }).subject!;
}

function scopeOf({ user }: Workspace): Pick<NewEntry, "kind" | "actor"> {
  return { kind: user === undefined ? KINDS.shared : KINDS.own, actor: user };
}

function entriesOf(workspace: Workspace, query: Query): ClaimEntry[] {
  const entries = workspace.ledger.list<ClaimEntry["data"]>({ ...query, ...scopeOf(workspace) });
  // The query matches any part of the actor.
  return entries.filter(({ actor }) => actor === workspace.user);
}

function readClaims(workspace: Workspace, query: Query): Map<string, Claim[]> {
  const claims = new Map<string, Claim[]>();
  for (const { subject: name = "", status, at, data } of entriesOf(workspace, query)) {
    if (status === "forgotten") claims.delete(name);
    if (data.version !== 1) continue;
    const claim = { name, value: data.value, source: status as Source, confidence: data.confidence, at };
    if (!claims.get(name)?.push(claim)) claims.set(name, [claim]);
  }
  return claims;
}
