import { plural, unique } from "#core";
import type { TaskPattern } from "../patterns/tasks.js";
import { excerpt, quoted } from "../text.js";
import { isVisible } from "../users.js";
import type { Workspace } from "../workspace.js";
import { latestEntry } from "./store.js";

/** Its subject is the skill, its actor the user to ask, and its status `due` or `made`. */
const OFFER = "offer";

/** A new pattern. It holds no request, and nothing of the unsigned draft but its name. */
export interface Offer {
  skill: string;
  intent: string;
  domain: string;
  tools: string[];
  count: number;
}

export function addOffer(
  { ledger }: Workspace,
  skill: string,
  pattern: TaskPattern,
  user: string | undefined,
): void {
  const { intent, domain, chain, count } = pattern;
  const data: Offer = { skill, intent, domain, tools: unique(chain), count };
  ledger.append({ kind: OFFER, subject: skill, status: "due", actor: user, data });
}

/** The newest offer that is due for the user, which is then marked as made. One question a turn is enough. */
export function takeOffers(workspace: Workspace): Offer[] {
  const { ledger, user, settings } = workspace;
  const isOpen = (skill: string): boolean =>
    ledger.latest({ kind: OFFER, subject: skill })?.status === "due" &&
    latestEntry(workspace, skill)?.status === "proposed" &&
    !settings.revokedSkills.includes(skill);
  const due = ledger
    .list<Offer>({ kind: OFFER, status: "due", newestFirst: true })
    .find(({ actor, data }) => isVisible(actor, user) && isOpen(data.skill));
  if (!due) return [];
  return ledger.transaction(() => {
    if (!isOpen(due.data.skill)) return [];
    ledger.append({ kind: OFFER, subject: due.subject, status: "made", actor: user, ref: due.id });
    return [due.data];
  });
}

export function renderOffer({ skill, intent, domain, tools, count }: Offer): string {
  return (
    `You have done ${plural(count, `similar ${intent}/${domain} task`)} with ${quoted(excerpt(tools.join(", "), 200))}. ` +
    `Ask the person: "Shall I automate this?" If so, a signer can read and enable the draft ${skill}. You cannot.`
  );
}
