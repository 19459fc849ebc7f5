import { hasSourceExtension, isComponentPath } from "#core";
import { ts } from "../syntax.js";
import { hoist, hoistVars } from "./bindings.js";
import { EXPRESSIONS } from "./expressions.js";
import type { FileFacts } from "./format.js";
import { JSX, recordJsxFactories } from "./jsx.js";
import { bindImports, MODULES } from "./modules.js";
import { Reader, type Handlers } from "./reader.js";
import { readStatements, STATEMENTS } from "./statements.js";
import { factsFromText, factsOfBundle, saysGenerated } from "./text-facts.js";

const handlers: Handlers = { ...EXPRESSIONS, ...JSX, ...STATEMENTS, ...MODULES };
export const HANDLERS = Array.from(
  { length: ts.SyntaxKind.Count },
  (_, kind: ts.SyntaxKind) => handlers[kind],
);
const OPTIONS = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
const MAIN_GUARD =
  /require\.main ===? module|import\.meta\.main\b|import\.meta\.url[^;\n]*argv\[1\]|argv\[1\][^;\n]*import\.meta\.url/;

export function extractFacts(path: string, text: string): FileFacts {
  if (isComponentPath(path)) return factsFromText(text);
  // A program such as bin/cli has no extension to tell its language.
  return factsOfBundle(path, text) ?? parseFacts(hasSourceExtension(path) ? path : `${path}.js`, text);
}

function parseFacts(path: string, text: string): FileFacts {
  try {
    // Without parent links, which cost a pass of their own.
    const file = ts.createSourceFile(path, text, OPTIONS, false);
    const [error] = (file as unknown as { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
    if (!error) return readFile(new Reader(file, HANDLERS));
    const line = file.getLineAndCharacterOfPosition(error.start).line + 1;
    return factsFromText(text, { line, message: ts.flattenDiagnosticMessageText(error.messageText, " ") });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return factsFromText(text, { line: 1, message: "It is nested too deeply to parse." });
  }
}

export function readFile(reader: Reader): FileFacts {
  const { file } = reader;
  hoist(reader, file.statements);
  bindImports(reader, file.statements);
  hoistVars(reader, file);
  readStatements(reader, file.statements);
  if (reader.hasJsx) recordJsxFactories(reader);
  if (saysGenerated(file.text)) reader.facts.generated = true;
  reader.facts.runnable =
    file.text.startsWith("#!") || (reader.facts.hasSideEffects && MAIN_GUARD.test(file.text));
  return reader.facts;
}
