import { GateError } from "#core";

/** Only a read-only action has aliases, and only such an action may be named loosely. */
export type Actions = Record<string, { aliases?: readonly string[] }>;

/** Words that models put around an action's name. They choose an action only when no other word does. */
const GENERAL = new Set(
  (
    "get show list fetch view read display query retrieve look up lookup check inspect find print run do " +
    "recent latest last current all my the of for by in n id info information history " +
    "tool call audit log line entry file code codebase source content range self agent process system patch change"
  ).split(" "),
);

/** Other words for an action, in whichever tool has it. */
const SYNONYMS = new Map(
  Object.entries({
    errors: "exception exceptions failure failures failed",
    stats: "metrics usage",
    status: "health",
    tail: "log logs",
    read: "file",
    symbol: "function class",
    list: "directory",
  }).flatMap(([action, words]) => words.split(" ").map((word) => [word, action])),
);

/** The action that a model meant by `stat`, `recentErrors` or `get_stats_summary`. */
export function resolveAction(typed: unknown, actions: Actions): string {
  const valid = `The valid actions are: ${Object.keys(actions).join(", ")}.`;
  if (typeof typed !== "string" || typed === "") throw new GateError("No action was given.", valid);
  if (Object.hasOwn(actions, typed)) return typed;
  const [only, ...others] = byWholeName(typed, actions) ?? byWords(typed, actions);
  if (only !== undefined && others.length === 0 && actions[only]!.aliases) return only;
  throw new GateError(`Unknown action "${typed}".`, valid);
}

function matching(actions: Actions, test: (form: string) => boolean): string[] {
  return Object.keys(actions).filter((name) => [name, ...(actions[name]!.aliases ?? [])].some(test));
}

function byWholeName(typed: string, actions: Actions): string[] | undefined {
  const bare = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, "");
  // The start of a name outranks the start of an alias, which the model was never shown.
  return [
    matching(actions, (form) => bare(form) === bare(typed)),
    Object.keys(actions).filter((name) => name.startsWith(bare(typed))),
    matching(actions, (form) => bare(form).startsWith(bare(typed))),
  ].find((names) => names.length > 0);
}

/** Every word must be known, so that `clear_errors` and `check_and_submit` are refused. */
function byWords(typed: string, actions: Actions): string[] {
  const singular = (word: string): string => word.replace(/ies$/, "y").replace(/s$/, "");
  const meaningOf = (word: string): string | undefined =>
    matching(actions, (form) => form === word || form === SYNONYMS.get(word))[0] ??
    matching(actions, (form) => singular(form) === singular(word))[0];
  const words = typed
    .split(/[\s_.-]+|(?<=[a-z])(?=[A-Z])/)
    .map((word) => word.toLowerCase())
    .map((word) => ({
      word,
      action: meaningOf(word),
      isGeneral: GENERAL.has(word) || GENERAL.has(singular(word)),
    }));
  if (words.some(({ action, isGeneral }) => (action ? !actions[action]!.aliases : !isGeneral))) return [];
  // In an English compound, the last word says what the thing is: `error_stats` are statistics.
  const chosen =
    words.findLast(({ action, isGeneral }) => action && !isGeneral) ??
    words.findLast(({ action, word }) => action === word) ??
    words.findLast(({ action, word }) => action && !SYNONYMS.has(word)) ??
    words.findLast(({ action }) => action);
  return chosen?.action ? [chosen.action] : [];
}
