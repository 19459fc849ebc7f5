import { OTHER } from "../tasks/fingerprint.js";
import { READING_INTENTS } from "../tasks/vocabulary.js";
import { toolSetOf, type Variant } from "./chains.js";

/** Tasks of one intent and domain, with similar chains. The first member is their centre. */
export interface Group<Member extends Variant> {
  intent: string;
  domain: string;
  members: Member[];
  count: number;
}

/**
 * The word lists know few languages and few words, so they split like tasks. A group that is too small for a
 * pattern therefore joins one that uses the same tools, unless their words disagree.
 */
export function joinSmallGroups<Member extends Variant>(
  groups: readonly Group<Member>[],
  minCount: number,
): Group<Member>[] {
  const unknowns = ({ intent, domain }: Group<Member>): number =>
    Number(intent === OTHER) + Number(domain === OTHER);
  const ordered = groups.toSorted((a, b) => unknowns(a) - unknowns(b) || b.count - a.count);
  const kept: Group<Member>[] = [];
  const byTools = new Map<string, Group<Member>[]>();
  for (const group of ordered) {
    const { steps } = group.members[0]!;
    const tools = toolSetOf(steps);
    const hosts = byTools.get(tools) ?? [];
    const mayJoin = group.count < minCount && steps.length > 0;
    const host = mayJoin ? hosts.find((it) => agree(it, group, steps.length > 1)) : undefined;
    if (host) {
      host.members.push(...group.members);
      host.count += group.count;
    } else {
      kept.push(group);
      hosts.push(group);
      byTools.set(tools, hosts);
    }
  }
  return kept;
}

/** `host` is known at least as well as `guest`. One tool alone, such as a shell, says too little about the work. */
function agree(host: Group<Variant>, guest: Group<Variant>, hasSeveralTools: boolean): boolean {
  const bothRead = READING_INTENTS.includes(host.intent) && READING_INTENTS.includes(guest.intent);
  if (!hasSeveralTools)
    return guest.domain === OTHER && guest.intent !== OTHER && host.intent === guest.intent;
  const fits = (one: string, other: string): boolean => one === other || one === OTHER || other === OTHER;
  return (bothRead || fits(host.intent, guest.intent)) && fits(host.domain, guest.domain);
}
