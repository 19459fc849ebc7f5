import { createHash } from "node:crypto";
import { GateError, mask } from "#core";

/** Stands for a user whom nobody can name. No stored name is empty. */
export const UNKNOWN_USER = "";

/** Shown in place of words that the reader may not see. */
export const WITHHELD = "(private to a user)";

/** The name under which a user is stored. The ledger masks text, so an id that it might alter is hashed. */
export function storedUser(user: unknown): string | undefined {
  if (user === undefined) return undefined;
  if (!isName(user)) {
    throw new GateError("The user is not a name.", "Give the requester's id as text, or leave it out.");
  }
  if (/^[\p{L}\p{N}_.@+:-]{1,80}$/u.test(user) && mask(user) === user) return user;
  return `#${createHash("sha256").update(JSON.stringify(user)).digest("hex").slice(0, 24)}`;
}

/**
 * The same for a tool call, whose `user` may be anything that a harness keeps in its context. That must neither
 * fail the call, nor pass for no user, who sees everything.
 */
export function storedCaller(user: unknown): string | undefined {
  return user === undefined || isName(user) ? storedUser(user) : UNKNOWN_USER;
}

function isName(user: unknown): user is string {
  return typeof user === "string" && user.trim() !== "";
}
