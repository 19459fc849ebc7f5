import type { ts } from "../syntax.js";
import { addItem } from "./calls.js";
import { Access, Op, UNKNOWN, type Term } from "./format.js";
import { valueOfProperty } from "./objects.js";
import type { Reader } from "./reader.js";
import { isAccess, isAssignment, isIdentifier, isObject, keyOf, Kind, unwrap } from "./shapes.js";

export function assign(reader: Reader, expression: ts.Expression, value: Term): void {
  const target = unwrap(expression);
  if (isIdentifier(target)) return assignName(reader, target.text, value);
  if (isAccess(target)) {
    const owner = reader.read(target.expression);
    reader.touch(reader.member(owner, target.name.text));
    reader.store(value, target.name.text);
    if (reader.opOf(owner) === Op.global || reader.opOf(owner) === Op.module)
      reader.open(value, Access.outside);
    else if (reader.opOf(owner) !== Op.self) reader.lose(value);
  } else if (target.kind === Kind.ElementAccessExpression) {
    const { expression: owner, argumentExpression } = target as ts.ElementAccessExpression;
    reader.read(owner);
    reader.read(argumentExpression);
    addItem(reader, owner, reader.lose(value));
  } else {
    assignPattern(reader, target, value);
  }
}

function assignName(reader: Reader, name: string, value: Term): void {
  const binding = reader.lookUp(name);
  reader.escape(value);
  if (binding?.mutable) {
    reader.define(name, value);
  } else if (binding) {
    // A parameter: the code after this point sees the new value too.
    binding.term = reader.either(reader.termOf(binding), reader.lose(value));
    binding.growing = false;
  } else {
    reader.open(value, Access.outside);
  }
}

function assignPattern(reader: Reader, pattern: ts.Expression, value: Term): void {
  if (isAssignment(pattern))
    return assign(reader, pattern.left, reader.either(value, reader.read(pattern.right)));
  if (pattern.kind === Kind.SpreadElement)
    return assign(reader, (pattern as ts.SpreadElement).expression, UNKNOWN);
  if (pattern.kind === Kind.ArrayLiteralExpression) {
    for (const item of (pattern as ts.ArrayLiteralExpression).elements)
      assign(reader, item, reader.derive(Op.element, value));
  } else if (isObject(pattern)) {
    for (const property of pattern.properties) {
      const key = keyOf(property.name);
      const part =
        key === undefined ? reader.bag(reader.lose(value)) : reader.touch(reader.member(value, key));
      const fallback = reader.read((property as ts.ShorthandPropertyAssignment).objectAssignmentInitializer);
      assign(reader, valueOfProperty(property) as ts.Expression, reader.either(part, fallback));
    }
  }
}
