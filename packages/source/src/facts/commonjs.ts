import type { ts } from "../syntax.js";
import { Flag, Op, OWN_MODULE, UNKNOWN, WHOLE_EXPORT, type Term } from "./format.js";
import { declareFunction, readMethod } from "./functions.js";
import { methodOf, valueOfProperty } from "./objects.js";
import type { Reader } from "./reader.js";
import {
  dottedName,
  isAssignment,
  isFunction,
  isIdentifier,
  isPure,
  isObject,
  keyOf,
  Kind,
  unwrap,
  unwrapValue,
} from "./nodes.js";
import { declareValue } from "./variables.js";

const EXPORTS = /^(?:module\.)?exports(?:\.([^.]+))?$/;

/** The export that an assignment's target names: `name` for `exports.name`, and `WHOLE_EXPORT` for `module.exports`. */
export function exportedName(reader: Reader, target: ts.Node): string | undefined {
  const match = EXPORTS.exec(dottedName(target));
  return match && !reader.lookUp(match[0].split(".")[0]!) ? (match[1] ?? WHOLE_EXPORT) : undefined;
}

export function ownModule(reader: Reader): Term {
  reader.facts.style = "commonjs";
  const known = reader.facts.imports.findIndex(({ specifier }) => specifier === OWN_MODULE);
  return reader.term(Op.module, known === -1 ? reader.addImport(OWN_MODULE, "lazy", 1) : known);
}

/** Reads a top-level assignment that declares something, and tells whether it was one. */
export function readDeclaringAssignment(reader: Reader, node: ts.BinaryExpression): boolean {
  const names: string[] = [];
  let value: ts.Expression = node;
  for (; isAssignment(value); value = unwrap(value.right)) {
    const name = exportedName(reader, value.left);
    if (name === undefined) break;
    names.push(name);
  }
  if (names.length === 0) return readFunctionProperty(reader, node);
  // At the top of a CommonJS file, and so in its arrow functions, `this` is `exports`.
  reader.self = ownModule(reader);
  if (value.kind === Kind.VoidExpression) return true;
  const name = names.find((it) => it !== WHOLE_EXPORT);
  if (name === undefined) exportWhole(reader, node, value);
  else {
    const term = exportedValue(reader, name, node, value);
    for (const each of names) reader.addExport(each, term);
  }
  return true;
}

/** `module.exports = value`. An object's properties become exports of their own. */
export function exportWhole(reader: Reader, holder: ts.Node, expression: ts.Expression): void {
  const value = unwrapValue(expression);
  reader.facts.style = "commonjs";
  if (!isObject(value)) {
    const name = (value as ts.FunctionExpression).name;
    const isNamed = name && (value.kind === Kind.FunctionExpression || value.kind === Kind.ClassExpression);
    return reader.addExport(
      WHOLE_EXPORT,
      exportedValue(reader, isNamed ? name.text : "default", holder, value),
    );
  }
  for (const property of value.properties) {
    const key = keyOf(property.name);
    const method = methodOf(property);
    const part = valueOfProperty(property) as ts.Expression;
    if (key === undefined) {
      reader.read(property.name);
      const term = method ? declareFunction(reader, "default", property, method) : reader.read(part);
      if (reader.opOf(term) === Op.module) reader.facts.stars.push(reader.operandOf(term));
      else reader.addExport(WHOLE_EXPORT, reader.untrack(reader.reference(term)));
    } else if (method) {
      reader.addExport(key, declareFunction(reader, key, property, method, ownModule(reader)));
    } else {
      reader.addExport(key, exportedValue(reader, key, property, part));
    }
  }
}

/** The term of an exported value. Exporting a name is no use of it; any other value becomes a declaration called `name`. */
export function exportedValue(
  reader: Reader,
  name: string,
  holder: ts.Node,
  expression: ts.Expression,
): Term {
  const value = unwrapValue(expression);
  const binding = isIdentifier(value) ? reader.lookUp(value.text) : undefined;
  if (binding) return reader.termOf(binding);
  if (isFunction(value) && reader.facts.style === "commonjs") {
    return declareFunction(reader, name, holder, value, ownModule(reader));
  }
  return declareValue(reader, name, holder, expression);
}

/** `Thing.prototype.run = function` is a member; `Thing.label = "x"` belongs to `Thing` and does not use it. */
function readFunctionProperty(reader: Reader, { left, right }: ts.BinaryExpression): boolean {
  const [, ownerName, prototype, key] = /^([^.]+)(\.prototype)?\.([^.]+)$/.exec(dottedName(left)) ?? [];
  const owner = ownerName === undefined ? undefined : reader.lookUp(ownerName)?.term;
  if (owner === undefined || key === "prototype" || reader.opOf(owner) !== Op.unit || !isPure(right))
    return false;
  const index = reader.operandOf(owner);
  const unit = reader.facts.units[index]!;
  if (unit.kind !== "function") return false;
  const value = unwrap(right);
  reader.within(index, ownerName, () => {
    if (!prototype || !isFunction(value)) return void reader.untrack(reader.store(reader.read(value), key!));
    const member = reader.declare("function", key, value);
    readMethod(reader, member, key!, value, reader.union(owner, UNKNOWN));
    reader.addMember(unit, key!, reader.term(Op.unit, member));
    unit.flags |= Flag.partial;
    reader.escape(owner);
  });
  return true;
}
