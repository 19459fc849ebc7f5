import type { ts } from "../syntax.js";
import { definePattern, hoistVars, namesIn } from "./bindings.js";
import { hasOrigin, NOTHING, Op, UNKNOWN, type Term, type Unit } from "./format.js";
import type { Frame, Reader } from "./reader.js";
import { isIdentifier, Kind, type FunctionNode } from "./nodes.js";
import { bindTypeParameters, keepSignature, readType } from "./types.js";

interface Options {
  /** The unit whose callers supply the parameters. */
  unit?: number;
  /** See `Frame`. */
  isFactory?: boolean;
  /** `this`, for a function that is not an arrow. */
  self?: Term;
  /** The first argument, where a callback's caller is known. */
  argument?: Term;
  /** Is told each parameter's term. */
  onParameter?: (parameter: ts.ParameterDeclaration, term: Term) => void;
}

/** Reads parameters and body into the current unit, and gives what the function returns. */
export function readFunction(reader: Reader, node: ts.FunctionLikeDeclaration, options: Options): Term {
  const { frame, self, inPath } = reader;
  const unit = options.unit === undefined ? undefined : reader.facts.units[options.unit];
  const inner: Frame = { returns: [], isFactory: options.isFactory ?? false, unit };
  const signature = unit && [...(unit.signature ?? [])];
  reader.frame = inner;
  reader.inPath = false;
  if (node.kind !== Kind.ArrowFunction) reader.self = options.self ?? UNKNOWN;
  if (node.parameters.some(declaresThis)) reader.self = reader.union(reader.self, UNKNOWN);
  reader.enterScope();
  bindTypeParameters(reader, node.typeParameters, signature);
  if (node.kind === Kind.FunctionExpression && node.name) reader.bind(node.name.text).term = UNKNOWN;
  readParameters(reader, node.parameters, options, signature);
  const type = readType(reader, node.type, signature);
  if (node.body?.kind === Kind.Block) {
    hoistVars(reader, node.body);
    reader.read(node.body);
  } else if (node.body) {
    reader.read({ kind: Kind.ReturnStatement, expression: node.body } as ts.ReturnStatement);
  }
  reader.leaveScope();
  reader.frame = frame;
  reader.self = self;
  reader.inPath = inPath;
  if (unit) keepSignature(unit, signature!);
  const returned = reader.unionOf(inner.returns);
  if (node.asteriskToken) return reader.anonymous(returned);
  // A subclass may override a method, and return something else.
  const mayVary = unit?.key !== undefined;
  if (type === UNKNOWN) return mayVary ? widen(reader, returned) : returned;
  return reader.annotated(mayVary || returned === NOTHING ? reader.union(returned, UNKNOWN) : returned, type);
}

/** A value that another may replace. In typed code that one has the same type; in JavaScript it may be anything. */
export function widen(reader: Reader, term: Term): Term {
  return reader.isTyped && hasOrigin(term) ? reader.term(Op.widened, term) : reader.union(term, UNKNOWN);
}

const declaresThis = ({ name }: ts.ParameterDeclaration): boolean =>
  isIdentifier(name) && name.text === "this";

function readParameters(
  reader: Reader,
  all: readonly ts.ParameterDeclaration[],
  { unit, argument, onParameter }: Options,
  signature: Term[] | undefined,
): void {
  const parameters = all.filter((it) => !declaresThis(it));
  for (const { name } of parameters) for (const part of namesIn(name)) reader.bind(part);
  parameters.forEach((parameter, position) => {
    for (const modifier of parameter.modifiers ?? []) reader.read(modifier);
    let source = position === 0 ? (argument ?? UNKNOWN) : UNKNOWN;
    if (unit !== undefined) {
      source = reader.term(Op.parameter, unit, position);
      if (parameter.dotDotDotToken) {
        reader.facts.units[unit]!.restPosition = position;
        source = reader.term(Op.list, source);
      }
    }
    const given = reader.union(source, reader.escape(reader.read(parameter.initializer)));
    const term = reader.annotated(given, readType(reader, parameter.type, signature));
    definePattern(reader, parameter.name, term);
    onParameter?.(parameter, term);
  });
}

/** A function with a name is a unit of its own. Gives its term. */
export function declareFunction(
  reader: Reader,
  name: string,
  holder: ts.Node,
  node: ts.FunctionLikeDeclaration,
  self?: Term,
): Term {
  const index = reader.declare("function", name, holder);
  const unit: Unit = reader.facts.units[index]!;
  unit.value = reader.within(index, name, () =>
    readFunction(reader, node, { unit: index, isFactory: true, self }),
  );
  return reader.term(Op.unit, index);
}

/** Reads a method, an accessor or a function-valued property into its unit. */
export function readMethod(
  reader: Reader,
  index: number,
  key: string,
  node: ts.FunctionLikeDeclaration,
  self: Term,
): void {
  const unit = reader.facts.units[index]!;
  unit.key = key;
  const returned = reader.within(index, key, () => readFunction(reader, node, { unit: index, self }));
  if (node.kind !== Kind.SetAccessor) unit.value = returned;
}

/** A function without a name is part of the unit that holds it. */
export function readCallback(reader: Reader, node: FunctionNode, argument?: Term): Term {
  const name = node.kind === Kind.FunctionExpression ? node.name?.text : undefined;
  return reader.anonymous(
    reader.within(reader.current, name, () => readFunction(reader, node, { argument })),
  );
}
