import picomatch from "picomatch";
import { APPROVALS_DIRECTORY, GATE_DIRECTORY, GateError, SCENARIOS_DIRECTORY } from "#core";

export interface KernelMatcher {
  /** Whether a file at this path is in the kernel, whole. */
  covers: (path: string) => boolean;
  /** The same, leaving aside that whatever is committed in a `node_modules` is in the kernel. */
  coversOwn: (path: string) => boolean;
  /** The JSON pointers that protect single values of the file at this path. */
  pointers: (path: string) => string[];
  /**
   * Whether a symlink or submodule at this path could supply kernel files: "named" where a pattern
   * spells out that level, "any" where only a `**` passes through it.
   */
  leadsIn: (path: string) => "named" | "any" | undefined;
}

const MAX_ALTERNATIVES = 1000;
// Without the `s` flag, a line break in a file name would slip past `**`.
const GLOB_OPTIONS = { dot: true, windows: false, nonegate: true, flags: "s" };

/** The kernel that a policy's `kernel` patterns describe, with what is always protected. */
export function kernelMatcher(patterns: readonly string[]): KernelMatcher {
  const parsed = patterns.map(parsePattern);
  const included = parsed.filter(({ negated }) => !negated);
  const excluded = matchAny(
    parsed.flatMap(({ negated, globs }) => (negated ? globs.flatMap(withDescendants) : [])),
  );
  const whole = matchAny(
    included.flatMap(({ globs, pointer }) =>
      globs.flatMap((glob) =>
        pointer === undefined ? withDescendants(glob) : [`${glob}/*/**`, `${glob}/*`],
      ),
    ),
  );
  const values = included.flatMap(({ globs, pointer }) =>
    pointer === undefined ? [] : [{ pointer, matches: matchAny(globs) }],
  );
  const globs = included.flatMap((pattern) => pattern.globs);
  const ancestors = globs.flatMap(ancestorsOf);
  const literalAncestors = new Set(ancestors.filter((glob) => !glob.includes("*")));
  const named = matchAny(ancestors.filter((glob) => !glob.endsWith("**")));
  const anyDepth = matchAny(ancestors.filter((glob) => glob.endsWith("**")));
  const protects = (path: string, test: (spelling: string) => boolean): boolean =>
    spellingsOutsideApprovals(path).some((spelling) => test(spelling) && !excluded(spelling));
  const coversOwn = (path: string): boolean =>
    spellingsOutsideApprovals(path).some(alwaysProtected) ||
    protects(path, (it) => whole(it) || literalAncestors.has(it));
  return {
    covers: (path) => coversOwn(path) || spellingsOutsideApprovals(path).some(isInstalled),
    coversOwn,
    pointers: (path) => values.filter(({ matches }) => protects(path, matches)).map(({ pointer }) => pointer),
    leadsIn: (path) => (protects(path, named) ? "named" : protects(path, anyDepth) ? "any" : undefined),
  };
}

/** What either protects. An exception in the patterns of one takes nothing out of the other. */
export function joinMatchers(a: KernelMatcher, b: KernelMatcher): KernelMatcher {
  return {
    covers: (path) => a.covers(path) || b.covers(path),
    coversOwn: (path) => a.coversOwn(path) || b.coversOwn(path),
    pointers: (path) => [...new Set([...a.pointers(path), ...b.pointers(path)])],
    leadsIn(path) {
      const ways = [a.leadsIn(path), b.leadsIn(path)];
      return ways.find((it) => it === "named") ?? ways.find(Boolean);
    },
  };
}

/** Whether patterns, written as in `kernel`, match a changed file, or one of the values that changed in it. */
export function changeMatcher(
  patterns: readonly string[],
): (change: { path: string; pointers?: readonly string[] }) => boolean {
  const parsed = patterns
    .map(parsePattern)
    .map((pattern) => ({ ...pattern, matches: matchAny(pattern.globs.flatMap(withDescendants)) }));
  const overlap = (a: string, b: string): boolean => `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
  return ({ path, pointers }) =>
    spellings(path).some((spelling) => {
      const matching = parsed.filter(
        ({ matches, pointer }) =>
          matches(spelling) && (!pointer || !pointers || pointers.some((it) => overlap(it, pointer))),
      );
      return matching.length > 0 && !matching.some(({ negated }) => negated);
    });
}

/** An approval names the kernel, so it cannot be part of it. Only the folder's exact name is exempt. */
const spellingsOutsideApprovals = (path: string): string[] =>
  path.startsWith(`${APPROVALS_DIRECTORY}/`) ? [] : spellings(path);

/** A committed package is found before the installed one, by the kernel's imports and by the test runner. */
const isInstalled = (path: string): boolean => `/${path}/`.includes("/node_modules/");

function alwaysProtected(path: string): boolean {
  if (path === ".gitmodules" || `/${path}`.endsWith("/.gitattributes")) return true;
  return `${path}/`.startsWith(`${GATE_DIRECTORY}/`) && !path.startsWith(`${SCENARIOS_DIRECTORY}/`);
}

/** One form for all the names that a case-insensitive, normalising file system takes for the same. */
function foldCase(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, "") // HFS+ ignores these.
    .normalize("NFD")
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .normalize("NFC");
}

/** Windows also splits at backslashes, and drops the dots and spaces that end a name. */
function spellings(path: string): string[] {
  const folded = foldCase(path);
  const onWindows = folded.replaceAll("\\", "/").replace(/(?<![. ])[. ]+(?=\/|$)/g, "");
  return onWindows === folded ? [folded] : [folded, onWindows];
}

function parsePattern(pattern: string): { globs: string[]; pointer?: string; negated: boolean } {
  const negated = /^!(?!\()/.test(pattern);
  const [, file = "", pointer] = /^(.*?)(?:#(\/.*))?$/s.exec(pattern.trim().slice(negated ? 1 : 0))!;
  const globs = expandBraces(foldCase(file)).map(normalize);
  if (globs.some((glob) => glob.split("/").includes("..")) || (negated && pointer !== undefined)) {
    throw new GateError(
      `The kernel pattern "${pattern}" can match nothing.`,
      "Write a path from the top of the repository, such as src/kernel/** or package.json#/scripts.",
    );
  }
  return { globs, pointer, negated };
}

/** Reads `./a/`, `/a` and `a\b` as the paths that their writer meant. */
function normalize(glob: string): string {
  const separator = glob.includes("/") ? /\/|\\(?=\w)/ : /[/\\]/;
  return (
    glob
      .split(separator)
      .filter((name) => name !== "" && name !== ".")
      .join("/") || "**"
  );
}

/** Alternatives may hold slashes, so they are spelled out before a glob is cut into levels. */
function expandBraces(glob: string): string[] {
  const globs = [glob];
  for (let at = 0; at < globs.length;) {
    const [, start, choices, end] = /^(.*?)(?<!\\)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(globs[at]!) ?? [];
    if (choices === undefined) at++;
    else globs.splice(at, 1, ...choices.split(",").map((choice) => `${start}${choice}${end}`));
    if (globs.length > MAX_ALTERNATIVES) {
      throw new GateError(`The kernel pattern "${glob}" has too many alternatives.`, "Use * instead.");
    }
  }
  return globs;
}

const withDescendants = (glob: string): string[] => (glob.endsWith("**") ? [glob] : [glob, `${glob}/**`]);

function ancestorsOf(glob: string): string[] {
  const names = glob.split("/");
  return names.slice(1).map((_, depth) => names.slice(0, depth + 1).join("/"));
}

function matchAny(globs: readonly string[]): (path: string) => boolean {
  // Routers name directories `(group)` and `[id]`, so brackets also stand for themselves.
  const forms = new Set(globs.flatMap((glob) => [glob, glob.replace(/(?<!\\)[()[\]{}|+]/g, "\\$&")]));
  const expressions = [...forms].map((glob) => picomatch.makeRe(glob, GLOB_OPTIONS));
  return (path) => forms.has(path) || expressions.some((expression) => expression.test(path));
}
