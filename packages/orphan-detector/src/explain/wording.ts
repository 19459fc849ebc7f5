import { listSome, formatLocation } from "#core";
import type { Node } from "../program/module.js";
import type { Referrer } from "./referrers.js";
import type { Siblings } from "./siblings.js";

/** In the order in which a message lists them. */
const PHRASES: Record<Referrer["kind"], string> = {
  "unreachable code": "code that can never run or only mentions it",
  "silent listener": "a listener for an event that nothing emits",
  "unread property": "a property that nothing reads",
  "unread variable": "a variable that nothing reads",
  "dead code": "dead code",
  test: "tests",
  development: "development code",
  "unused import": "an import that is never used",
  type: "types",
  barrel: "a re-export",
};

export function describeReferrers(referrers: readonly Referrer[]): string {
  const parts = Object.entries(PHRASES).flatMap(([kind, phrase]) => {
    const locations = referrers.filter((it) => it.kind === kind).map(formatLocation);
    return locations.length === 0 ? [] : [`${phrase} (${listSome(locations, 2)})`];
  });
  if (parts.length === 0) return "Nothing refers to it.";
  const last = parts.pop()!;
  return `It is referred to only by ${parts.length > 0 ? `${parts.join(", ")} and ` : ""}${last}.`;
}

export function subjectOf({ index, unit }: Node): string {
  return index === 0 ? "this file" : unit.symbol;
}

interface Surroundings {
  siblings: Siblings | undefined;
  wasLive: boolean;
  requiringFile: string | undefined;
}

export function orphanFix(node: Node, { siblings, wasLive, requiringFile }: Surroundings): string {
  const required = requiringFile ? ` A type in ${requiringFile} requires it, so delete it there too.` : "";
  if (wasLive) return `Restore its use, or delete it along with its last caller.${required}`;
  if (siblings)
    return `Wire it where ${listSome(siblings.siblings, 2)} ${siblings.siblings.length > 1 ? "are" : "is"} used, in ${formatLocation(siblings)}, or delete it.${required}`;
  const verb =
    node.index === 0 ? "Import and use it in" : node.unit.kind === "function" ? "Call it from" : "Use it in";
  return `${verb} code that production runs, or delete it.${required}`;
}
