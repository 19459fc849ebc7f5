import type { ts } from "../syntax.js";
import { exportedValue, exportWhole } from "./commonjs.js";
import { Flag, Op, type Term } from "./format.js";
import { typeName, type Handlers, type Reader } from "./reader.js";
import { hasModifier, isText, Kind } from "./nodes.js";

/** Imports bind before any statement runs, wherever they stand. The file's own names must be hoisted first. */
export function bindImports(reader: Reader, statements: readonly ts.Statement[]): void {
  for (const statement of statements) {
    if (statement.kind !== Kind.ImportDeclaration) continue;
    const { importClause: clause, moduleSpecifier } = statement as ts.ImportDeclaration;
    if (!isText(moduleSpecifier)) continue;
    reader.facts.style = "module";
    const named = clause?.namedBindings;
    const elements = named?.kind === Kind.NamedImports ? named.elements : [];
    const onlyTypes = !clause?.name && elements.length > 0 && elements.every((it) => it.isTypeOnly);
    const kind = clause?.phaseModifier === Kind.TypeKeyword || onlyTypes ? "type" : "static";
    const index = reader.addImport(moduleSpecifier.text, kind, reader.lineOf(statement));
    // A value of the file may have the name of a type that it imports.
    const bind = ({ text }: ts.Identifier, name: string): void =>
      reader.define(
        reader.lookUp(text) ? typeName(text) : text,
        reader.term(Op.imported, index, reader.string(name)),
      );
    if (clause?.name) bind(clause.name, "default");
    if (named?.kind === Kind.NamespaceImport) reader.define(named.name.text, reader.term(Op.module, index));
    for (const { name, propertyName } of elements) bind(name, (propertyName ?? name).text);
  }
}

/** Exports a declaration that carries the `export` keyword. */
export function exportIfMarked(reader: Reader, node: ts.Node, name: string, term: Term): void {
  if (!hasModifier(node, Kind.ExportKeyword)) return;
  if (reader.scope.outer) return addToNamespace(reader, name, term);
  if (reader.facts.style === "script") reader.facts.style = "module";
  const unit = reader.unitOf(term);
  if (unit) unit.flags |= Flag.exported;
  reader.addExport(hasModifier(node, Kind.DefaultKeyword) ? "default" : name, term);
}

/** Makes a declaration a member of the namespace that is being read. */
export function addToNamespace(reader: Reader, name: string, term: Term): void {
  const namespace = reader.unit;
  const index = reader.addUnit("value", "", 0);
  Object.assign(reader.facts.units[index]!, { value: term, key: name });
  reader.within(index, undefined, () => reader.store(reader.reference(term), name));
  if (namespace.members) reader.addMember(namespace, name, reader.term(Op.unit, index));
}

function readExport(reader: Reader, node: ts.ExportDeclaration): void {
  const { exportClause: clause, moduleSpecifier: from, isTypeOnly } = node;
  if (reader.facts.style === "script") reader.facts.style = "module";
  const index =
    from && isText(from)
      ? reader.addImport(from.text, isTypeOnly ? "type" : "static", reader.lineOf(node))
      : undefined;
  if (clause?.kind !== Kind.NamedExports) {
    if (index === undefined) return;
    if (clause) reader.addExport(clause.name.text, reader.term(Op.module, index));
    else reader.facts.stars.push(index);
    return;
  }
  for (const element of clause.elements) {
    const local = (element.propertyName ?? element.name).text;
    const terms =
      index === undefined
        ? [local, typeName(local)].flatMap((name) => reader.lookUp(name) ?? []).map((it) => reader.termOf(it))
        : [reader.term(Op.imported, index, reader.string(local))];
    for (const term of terms) {
      reader.addExport(
        element.name.text,
        isTypeOnly || element.isTypeOnly ? reader.term(Op.type, term) : term,
      );
    }
  }
}

function readImportEquals(reader: Reader, node: ts.ImportEqualsDeclaration): void {
  const { moduleReference: reference, name } = node;
  const entity = (part: ts.EntityName): Term =>
    part.kind === Kind.Identifier
      ? reader.read(part)
      : reader.reference(reader.member(entity(part.left), part.right.text));
  const required = (specifier: ts.Expression): number =>
    reader.addImport(
      isText(specifier) ? specifier.text : "",
      node.isTypeOnly ? "type" : "static",
      reader.lineOf(node),
    );
  const term =
    reference.kind === Kind.ExternalModuleReference
      ? reader.term(Op.module, required(reference.expression))
      : entity(reference);
  reader.define(name.text, term);
  exportIfMarked(reader, node, name.text, term);
}

export const MODULES: Handlers = {
  [Kind.ImportDeclaration]: () => {},
  [Kind.NamespaceExportDeclaration]: () => {},
  [Kind.ImportEqualsDeclaration]: readImportEquals,
  [Kind.ExportDeclaration]: readExport,
  [Kind.ExportAssignment]: (reader, node: ts.ExportAssignment) => {
    if (node.isExportEquals) return exportWhole(reader, node, node.expression);
    if (reader.facts.style === "script") reader.facts.style = "module";
    reader.addExport("default", exportedValue(reader, "default", node, node.expression));
  },
};
