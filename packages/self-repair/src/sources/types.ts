import type { CallEntry, Tag } from "#ledger";

export interface ReplyOptions {
  /** The task that the reply ends. Without one, any call since this process began counts as tool use. */
  task?: string;
  /** Whose request it answers. A tag of another user's call is foreign, even if `given` holds it. */
  user?: string;
  /** What the reply may repeat with no call: the request, facts in the prompt, the conversation so far. */
  given?: string | readonly string[];
}

export interface SourceCheck {
  ok: boolean;
  /** Tags that match no recorded call. */
  unknown: string[];
  /** Tags of another task's calls. */
  foreign: string[];
  /** Tools were used, and the reply has no tag. */
  untagged: boolean;
  /** Figures that the reply states although no tool was called. */
  figures: string[];
  /** Tags whose call does not support the statement. Only `filterReply` with a model finds these. */
  unsupported: string[];
}

/** A check, with its evidence. */
export interface Inspection {
  check: SourceCheck;
  /** Every tag of the reply, in order. */
  tags: Tag[];
  /** The tags that name calls which this reply may cite. */
  sound: { tag: Tag; calls: CallEntry[] }[];
  /** The calls of the reply's task. */
  calls: CallEntry[];
}
