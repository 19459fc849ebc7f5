import type { ts } from "../syntax.js";
import { Access, Op, UNKNOWN, Use, type Term } from "./format.js";
import { pathsOf, recordPath } from "./path-patterns.js";
import type { Reader } from "./reader.js";
import { dottedName, isAccess, isCall, isIdentifier, isText, Kind, lastName, unwrap } from "./shapes.js";

const LOADER_NAME = /^(_*require|jiti|tsImport|dynamicImport|importModule|importFresh)$/;
const LOADER_MAKER = /^(createRequire|createJiti)$/;
const STARTS_FILE = /^(Worker|SharedWorker|fork|execaNode)$/;

/** `import`, `require`, or a function that `createRequire` or jiti made. */
export function isLoader(reader: Reader, callee: ts.Expression): boolean {
  if (callee.kind === Kind.ImportKeyword) return true;
  if (isAccess(callee)) return callee.name.text === "import" || dottedName(callee) === "module.require";
  if (isIdentifier(callee) && LOADER_NAME.test(callee.text)) return true;
  const constant = isIdentifier(callee) ? reader.lookUp(callee.text)?.constant : callee;
  const made = constant && unwrap(constant);
  return made !== undefined && isCall(made) && LOADER_MAKER.test(lastName(made.expression));
}

/** Gives the modules that a loader's argument may name. */
export function readLoad(reader: Reader, argument: ts.Expression): Term {
  const { inPath } = reader;
  reader.inPath = true;
  if (!isText(argument)) reader.read(argument);
  reader.inPath = inPath;
  const terms = pathsOf(reader, argument).map((path) => {
    if (!path.includes("*")) {
      return reader.touch(reader.term(Op.module, reader.addImport(path, "lazy", reader.lineOf(argument))));
    }
    if (!/^\.\.?\//.test(path)) reader.use(Use.blindLoad, 0);
    return reader.either(reader.touch(reader.term(Op.modules, reader.string(path))), UNKNOWN);
  });
  return reader.anyOf(terms);
}

/** Calls that start a file or load a folder without being an import. */
export function recordIndirectLoad(
  reader: Reader,
  callee: ts.Expression,
  name: string,
  argument: ts.Expression,
): void {
  const full = name === "resolve" || name === "context" || name.startsWith("glob") ? dottedName(callee) : "";
  if (STARTS_FILE.test(name) || full === "require.resolve" || full === "import.meta.resolve") {
    for (const path of pathsOf(reader, argument)) {
      if (path.includes("*")) recordPath(reader, path, true);
      else reader.useOnce(Use.file, reader.string(path));
    }
  } else if (full.startsWith("import.meta.glob") || full === "require.context") {
    const globs =
      argument.kind === Kind.ArrayLiteralExpression
        ? (argument as ts.ArrayLiteralExpression).elements
        : [argument];
    for (const path of globs.flatMap((glob) => pathsOf(reader, glob))) {
      const pattern = reader.string(name === "context" ? `${path}/**` : path);
      reader.open(reader.touch(reader.term(Op.modules, pattern)), Access.outside);
    }
  }
}
