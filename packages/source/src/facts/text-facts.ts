// Facts of a file that is not parsed: a component of another language, or source with a syntax error.
import { FactsBuilder } from "./builder.js";
import { Access, Op, UNKNOWN, Use, type FileFacts } from "./format.js";

const SPECIFIER = /(?:\b(?:from|import|require)\s*\(?\s*|\bsrc=)["'`]([^"'`\s]+)["'`]/g;
const NAMED_IMPORT = /\bimport\s*\{([^{}]*)\}\s*$/;

/** The specifiers in a text, found without parsing it. */
export function specifiersIn(text: string): string[] {
  return Array.from(text.matchAll(SPECIFIER), (match) => match[1]!);
}

const BUNDLE_MARK = /^var __(create|defProp|commonJS|getOwnPropNames) ?=|__webpack_(require|modules)__/m;
const SMALLEST_BUNDLE = 30_000;

/** The facts of a bundler's output, if the text is one. Its code is a copy of source that is judged itself. */
export function factsOfBundle(path: string, text: string): FileFacts | undefined {
  if (text.length < SMALLEST_BUNDLE || !path.endsWith("js") || !BUNDLE_MARK.test(text.slice(0, 5000)))
    return undefined;
  const imports = [...new Set(specifiersIn(text))]
    .filter((it) => it.startsWith("."))
    .map((it) => `import "${it}"`);
  return { ...factsFromText(imports.join(";")), bundled: true };
}

/** Assumes the most: all that it imports is used, and any word in it may be a member's name. */
export function factsFromText(text: string, problem?: FileFacts["problem"]): FileFacts {
  const builder = new FactsBuilder();
  let line = 1;
  let counted = 0;
  for (const { 1: specifier, index } of text.matchAll(SPECIFIER)) {
    for (; counted < index; counted++) if (text.charCodeAt(counted) === 10) line++;
    const names = problem ? undefined : NAMED_IMPORT.exec(text.slice(Math.max(0, index - 2000), index))?.[1];
    for (const term of importedTerms(builder, specifier!, names, line)) {
      builder.open(builder.escape(builder.touch(term)), Access.api);
    }
  }
  for (const word of new Set(text.match(/[\p{L}_$][\p{L}\d_$]*/gu))) {
    builder.touch(builder.member(UNKNOWN, word));
    builder.use(Use.word, builder.string(word));
  }
  for (const [, path] of text.matchAll(/["'`]([\w@./-]{1,200}\.[cm]?[jt]sx?)["'`]/g)) {
    builder.useOnce(Use.file, builder.string(path!));
  }
  return {
    ...builder.facts,
    style: "module",
    acts: true,
    runnable: text.startsWith("#!"),
    ...(problem && { problem }),
  };
}

function importedTerms(
  builder: FactsBuilder,
  specifier: string,
  names: string | undefined,
  line: number,
): number[] {
  if (specifier.includes("${"))
    return [builder.term(Op.modules, builder.string(specifier.replace(/\$\{[^}]*\}?/g, "*")))];
  const index = builder.addImport(specifier, "static", line);
  if (names === undefined) return [builder.term(Op.module, index)];
  return (names.match(/[\p{L}\d_$]+/gu) ?? []).map((name) =>
    builder.term(Op.imported, index, builder.string(name)),
  );
}
