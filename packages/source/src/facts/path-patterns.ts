import type { ts } from "../syntax.js";
import { Use } from "./format.js";
import type { Reader, Scope } from "./reader.js";
import { dottedName, isAccess, isCall, isIdentifier, isText, Kind, lastName, unwrap } from "./shapes.js";

const ANYTHING = ["*"];
const MOST_VARIANTS = 6;
const MOST_STEPS = 16;

const OWN_PLACE: Record<string, string> = {
  __dirname: ".",
  __filename: "./file",
  "import.meta.dirname": ".",
  "import.meta.dir": ".",
  "import.meta.url": "./file",
  "import.meta.filename": "./file",
};
const SAME_PATH = /^(fileURLToPath|pathToFileURL|normalize|realpathSync|String|toString|href|pathname)$/;
export const PATH_BUILDER = /^(join|resolve|URL)$/;

const SOURCE_FILE = /^[^\s]*[^\s/.]\.([cm]?[jt]s|[jt]sx)$/;
const COMMAND = /^(npx |env )?(node|tsx|ts-node|bun|deno|\*)\s/;

/**
 * The paths that an expression may give, with `*` for each unknown part. One that starts with `./` or
 * `../` is relative to this file.
 */
export function pathsOf(
  reader: Reader,
  expression: ts.Expression,
  scope: Scope = reader.scope,
  steps = 0,
): string[] {
  const node = unwrap(expression);
  if (isText(node)) return [node.text];
  if (steps > MOST_STEPS) return ANYTHING;
  const inner = (part: ts.Expression): string[] => pathsOf(reader, part, scope, steps + 1);
  if (isIdentifier(node) || isAccess(node)) {
    const name = dottedName(node);
    if (Object.hasOwn(OWN_PLACE, name)) return [OWN_PLACE[name]!];
    if (isAccess(node)) return SAME_PATH.test(node.name.text) ? inner(node.expression) : ANYTHING;
    const binding = reader.lookUp(name, scope);
    return binding?.constant ? pathsOf(reader, binding.constant, binding.scope, steps + 4) : ANYTHING;
  }
  if (isCall(node) || node.kind === Kind.NewExpression) return pathsOfCall(node as ts.CallExpression, inner);
  if (node.kind === Kind.TemplateExpression) {
    const { head, templateSpans } = node as ts.TemplateExpression;
    return product(
      [[head.text], ...templateSpans.flatMap((it) => [inner(it.expression), [it.literal.text]])],
      "",
    );
  }
  if (node.kind === Kind.ConditionalExpression) {
    const { whenTrue, whenFalse } = node as ts.ConditionalExpression;
    return [...inner(whenTrue), ...inner(whenFalse)];
  }
  if (node.kind !== Kind.BinaryExpression) return ANYTHING;
  const { left, operatorToken, right } = node as ts.BinaryExpression;
  const sides = [inner(left), inner(right)];
  return operatorToken.kind === Kind.PlusToken ? product(sides, "") : sides.flat();
}

function pathsOfCall(node: ts.CallExpression, inner: (part: ts.Expression) => string[]): string[] {
  const name = lastName(node.expression);
  const parts = node.arguments ?? [];
  const [first, second] = parts;
  if (SAME_PATH.test(name)) return inner(first ?? node.expression);
  if (!first) return ANYTHING;
  if (name === "dirname") return product([inner(first), [".."]], "/");
  if (name === "URL") return second ? product([inner(second), [".."], inner(first)], "/") : inner(first);
  return name === "join" || name === "resolve" ? product(parts.map(inner), "/") : ANYTHING;
}

function product(parts: string[][], separator: string): string[] {
  return parts
    .reduce((heads, tails) =>
      heads.flatMap((head) => tails.map((tail) => head + separator + tail)).slice(0, MOST_VARIANTS),
    )
    .map((path) => path.replace(/\*{3,}/g, "**"));
}

/** Records a piece of text, if it looks like the name of a source file, a folder or a member. */
export function recordText(reader: Reader, text: string): void {
  if (text.length > 300) return;
  if (/^[A-Za-z_$][\w$:-]*$/.test(text)) reader.useOnce(Use.word, reader.string(text));
  else if (!reader.inPath) recordPath(reader, text, false);
}

export function recordPath(reader: Reader, path: string, isBuilt: boolean): void {
  if (SOURCE_FILE.test(path) && !path.includes("**")) {
    reader.useOnce(Use.file, reader.string(path));
  } else if (COMMAND.test(path)) {
    const words = path.split(/[\s"']+/).filter((word) => SOURCE_FILE.test(word));
    if (!path.startsWith("*") || path.split(" ").length < 4)
      for (const word of words) recordPath(reader, word, false);
  } else if (
    /^[\w@.*/{},-]*[a-z][\w@.*/{},-]*$/i.test(path) &&
    (isBuilt || /^(\.\.?|src)\/|\/\*/.test(path))
  ) {
    reader.useOnce(Use.folder, reader.string(path));
  }
}
