// Whose words a record holds, and who may read them. A record without a user is shared.
import { unique } from "#core";
import { UNKNOWN_USER, WITHHELD, type CallEntry, type Entry, type Ledger } from "#ledger";
import { CALL_WINDOW } from "./tasks/calls.js";
import { TASK, type TaskData } from "./tasks/history.js";

/** One entry, which marks the point from which the ledger has users. */
const FIRST_USER = "first-user";

export function isVisible(owner: string | undefined, reader: string | undefined): boolean {
  return owner === undefined || owner === reader;
}

/**
 * Who may read a text that each of `owners` produced; `undefined` stands for everyone. A text that `enough`
 * users produced on their own, such as "Timeout", is no longer the words of one of them.
 */
export function readersOf(owners: readonly (string | undefined)[], enough: number): string[] | undefined {
  if (owners.includes(undefined)) return undefined;
  const users = unique(owners).filter((owner): owner is string => owner !== UNKNOWN_USER);
  return users.length >= enough ? undefined : users;
}

export function mayRead(readers: readonly string[] | undefined, reader: string | undefined): boolean {
  return readers === undefined || (reader !== undefined && readers.includes(reader));
}

export function hasUsers(ledger: Ledger): boolean {
  return ledger.latest({ kind: FIRST_USER }) !== undefined;
}

/** The newest of these requests that the reader may see. */
export function exampleOf(newestFirst: readonly TaskData[], reader: string | undefined): string {
  return newestFirst.find(({ user }) => isVisible(user, reader))?.request ?? WITHHELD;
}

export function markFirstUser(ledger: Ledger): void {
  if (!hasUsers(ledger)) ledger.append({ kind: FIRST_USER, durable: true });
}

type Result = Pick<Entry, "id" | "task"> & { call: number | undefined };

/** A result has the user that its call names, or else the user of its task. */
export function resultOwners(ledger: Ledger): (result: Result) => string | undefined {
  const byTask = taskOwners(ledger);
  return (result) => {
    const named =
      result.call === undefined ? undefined : ledger.get<CallEntry["data"]>(result.call)?.data.user;
    return named === UNKNOWN_USER ? (byTask(result) ?? named) : (named ?? byTask(result));
  };
}

/** Once the ledger has users, a result that no task claims is shown to nobody. */
function taskOwners(ledger: Ledger): (result: Result) => string | undefined {
  const [marker] = ledger.list({ kind: FIRST_USER, limit: 1 });
  if (!marker) return () => undefined;
  return ({ id, task }) => {
    const query = task === undefined ? { afterId: id } : { task };
    const [record] = ledger.list<TaskData>({ ...query, kind: TASK, limit: 1 });
    if (record && task !== undefined) return record.data.user;
    // The first user's calls may precede the mark, and then that user's task is the next one.
    const isFirstUsers = record?.data.user !== undefined && ledger.get(id)!.at >= marker.at - CALL_WINDOW;
    return id < marker.id && !isFirstUsers ? undefined : UNKNOWN_USER;
  };
}
