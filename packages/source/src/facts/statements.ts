import { ts } from "../syntax.js";
import { assign } from "./assignments.js";
import { definePattern, hoist, hoistVariables, namesIn } from "./bindings.js";
import { readBranch, readUnreachable } from "./branches.js";
import { declareClass } from "./classes.js";
import { readDeclaringAssignment } from "./commonjs.js";
import { truthOf } from "./constants.js";
import { readDiscarded } from "./expressions.js";
import { Flag, NOTHING, Op, UNKNOWN, type Term } from "./format.js";
import { declareFunction } from "./functions.js";
import { addToNamespace, exportIfMarked } from "./modules.js";
import { declareLocalObject, holdsFunctions } from "./objects.js";
import type { Handlers, Reader } from "./reader.js";
import {
  dottedName,
  hasModifier,
  isAssignment,
  isCall,
  isObject,
  isText,
  Kind,
  lastName,
  unwrap,
  unwrapValue,
} from "./nodes.js";
import { readTypeDeclaration } from "./types.js";
import { EFFECT_NAME, readVariables } from "./variables.js";

export function readStatements(reader: Reader, statements: readonly ts.Statement[]): void {
  const end = statements.findIndex((statement) => alwaysExits(reader, statement));
  statements.forEach((statement, at) => {
    if (end === -1 || at <= end || statement.kind === Kind.FunctionDeclaration) reader.read(statement);
    else readUnreachable(reader, () => reader.read(statement));
  });
}

/** Whether the statements after this one can never run. */
function alwaysExits(reader: Reader, node: ts.Statement): boolean {
  if (node.kind === Kind.ReturnStatement || node.kind === Kind.ThrowStatement) return true;
  if (node.kind !== Kind.IfStatement) return false;
  const { expression, thenStatement: then } = node as ts.IfStatement;
  const last = then.kind === Kind.Block ? (then as ts.Block).statements.at(-1) : then;
  return last !== undefined && alwaysExits(reader, last) && truthOf(reader, expression) === true;
}

function scoped(reader: Reader, read: () => void): void {
  reader.enterScope();
  read();
  reader.leaveScope();
}

function readBlock(reader: Reader, { statements }: ts.Block | ts.ModuleBlock): void {
  reader.enterScope();
  hoist(reader, statements);
  readStatements(reader, statements);
  reader.leaveScope();
}

function readExpressionStatement(reader: Reader, node: ts.ExpressionStatement): void {
  const expression = unwrap(node.expression);
  if (isText(expression)) return;
  const { frame } = reader;
  if (frame === undefined) {
    const isTop = reader.scope.outer === undefined;
    if (isTop && isAssignment(expression) && readDeclaringAssignment(reader, expression)) return;
    reader.facts.hasSideEffects = true;
  } else if (frame.unit && !onlyInitializesThis(expression)) {
    frame.unit.flags |= Flag.hasSideEffects;
  }
  readDiscarded(reader, expression);
}

function onlyInitializesThis(node: ts.Expression): boolean {
  if (isCall(node)) return node.expression.kind === Kind.SuperKeyword;
  return isAssignment(node) && dottedName(node.left).startsWith("this.");
}

function readReturn(reader: Reader, { expression }: ts.ReturnStatement): void {
  const { frame } = reader;
  if (!expression || !frame) return void reader.read(expression);
  const node = unwrapValue(expression);
  if (frame.unit && isCall(node) && EFFECT_NAME.test(lastName(node.expression)))
    frame.unit.flags |= Flag.hasSideEffects;
  const hasMembers = frame.isFactory && isObject(node) && holdsFunctions(reader, node);
  const term = hasMembers ? declareLocalObject(reader, node) : reader.read(expression);
  frame.returns.push(frame.isFactory ? reader.escape(term) : reader.untrack(term));
}

function readLoop(reader: Reader, node: ts.ForOfStatement | ts.ForInStatement): void {
  const source = reader.read(node.expression);
  const item = node.kind === Kind.ForOfStatement ? reader.derive(Op.element, source) : NOTHING;
  scoped(reader, () => {
    if (node.initializer.kind === Kind.VariableDeclarationList) {
      const list = node.initializer as ts.VariableDeclarationList;
      hoistVariables(reader, list);
      for (const { name } of list.declarations) definePattern(reader, name, item);
    } else {
      assign(reader, node.initializer, item);
    }
    reader.read(node.statement);
  });
}

/** An enum is live or dead as a whole. */
function readEnum(reader: Reader, node: ts.EnumDeclaration): void {
  if (hasModifier(node, Kind.DeclareKeyword)) return;
  const index = reader.declare("value", node.name.text, node);
  Object.assign(reader.facts.units[index]!, { value: NOTHING, flags: Flag.usableAsType });
  reader.within(index, undefined, () => node.members.forEach((it) => reader.read(it.initializer)));
  const term = reader.term(Op.unit, index);
  // A type such as `Space.Kind` is not followed into the namespace, so an enum in one counts as used.
  if (reader.unit.members) reader.reference(term);
  defineAndExport(reader, node, node.name.text, term);
}

/** A namespace is an object whose members are its exports. */
function readNamespace(reader: Reader, node: ts.ModuleDeclaration): void {
  if (hasModifier(node, Kind.DeclareKeyword)) return;
  const name = node.name.text;
  const statements = node.body?.kind === Kind.ModuleBlock ? node.body.statements : [];
  const index = reader.declare("object", holdsOnlyTypes(node) ? undefined : name, node);
  const unit = Object.assign(reader.facts.units[index]!, { members: [] });
  if (statements.some(({ kind }) => kind === Kind.ExpressionStatement))
    unit.flags |= Flag.runsOnLoad | Flag.keptForEffect;
  reader.within(index, name, () => scoped(reader, () => reader.read(node.body)));
  const term = reader.term(Op.unit, index);
  // The inner part of `namespace A.B` is exported without the keyword.
  if (node.flags & ts.NodeFlags.NestedNamespace) addToNamespace(reader, name, term);
  defineAndExport(reader, node, name, term);
}

function holdsOnlyTypes(node: ts.Node): boolean {
  if (node.kind === Kind.ModuleBlock) return (node as ts.ModuleBlock).statements.every(holdsOnlyTypes);
  if (node.kind !== Kind.ModuleDeclaration)
    return node.kind === Kind.InterfaceDeclaration || node.kind === Kind.TypeAliasDeclaration;
  const { body } = node as ts.ModuleDeclaration;
  return body === undefined || holdsOnlyTypes(body);
}

function defineAndExport(reader: Reader, node: ts.Node, name: string | undefined, term: Term): void {
  if (name !== undefined) reader.define(name, term);
  exportIfMarked(reader, node, name ?? "default", term);
}

function readTypeStatement(reader: Reader, node: ts.InterfaceDeclaration | ts.TypeAliasDeclaration): void {
  exportIfMarked(reader, node, node.name.text, readTypeDeclaration(reader, node));
}

export const STATEMENTS: Handlers = {
  [Kind.Block]: readBlock,
  [Kind.ModuleBlock]: readBlock,
  [Kind.ExpressionStatement]: readExpressionStatement,
  [Kind.ReturnStatement]: readReturn,
  [Kind.ThrowStatement]: (reader, node: ts.ThrowStatement) =>
    void reader.untrack(reader.read(node.expression)),
  [Kind.VariableDeclarationList]: readVariables,
  [Kind.VariableStatement]: (reader, node: ts.VariableStatement) => {
    if (hasModifier(node, Kind.DeclareKeyword)) return;
    readVariables(reader, node.declarationList);
    if (!node.modifiers) return;
    for (const name of node.declarationList.declarations.flatMap((it) => namesIn(it.name))) {
      exportIfMarked(reader, node, name, reader.termOf(reader.lookUp(name)!));
    }
  },
  [Kind.FunctionDeclaration]: (reader, node: ts.FunctionDeclaration) => {
    const name = node.name?.text;
    if (node.body)
      defineAndExport(reader, node, name, declareFunction(reader, name ?? "default", node, node));
  },
  [Kind.ClassDeclaration]: (reader, node: ts.ClassDeclaration) => {
    if (hasModifier(node, Kind.DeclareKeyword)) return;
    defineAndExport(
      reader,
      node,
      node.name?.text,
      declareClass(reader, node.name?.text ?? "default", node, node),
    );
  },
  [Kind.EnumDeclaration]: readEnum,
  [Kind.ModuleDeclaration]: readNamespace,
  [Kind.InterfaceDeclaration]: readTypeStatement,
  [Kind.TypeAliasDeclaration]: readTypeStatement,
  [Kind.IfStatement]: (reader, { expression, thenStatement, elseStatement }: ts.IfStatement) => {
    // Vitest's in-source tests, which the build strips.
    if (dottedName(expression) === "import.meta.vitest") return;
    reader.read(expression);
    readBranch(reader, expression, true, thenStatement);
    readBranch(reader, expression, false, elseStatement);
  },
  [Kind.WhileStatement]: (reader, { expression, statement }: ts.WhileStatement) => {
    reader.read(expression);
    readBranch(reader, expression, true, statement);
  },
  [Kind.ForStatement]: (reader, { initializer, condition, incrementor, statement }: ts.ForStatement) =>
    scoped(reader, () => {
      if (initializer?.kind === Kind.VariableDeclarationList)
        hoistVariables(reader, initializer as ts.VariableDeclarationList);
      for (const part of [initializer, condition, incrementor, statement]) reader.read(part);
    }),
  [Kind.ForOfStatement]: readLoop,
  [Kind.ForInStatement]: readLoop,
  [Kind.CaseBlock]: (reader, { clauses }: ts.CaseBlock) =>
    scoped(reader, () => {
      for (const clause of clauses) hoist(reader, clause.statements);
      for (const clause of clauses) reader.read(clause);
    }),
  [Kind.CatchClause]: (reader, { variableDeclaration: caught, block }: ts.CatchClause) =>
    scoped(reader, () => {
      for (const name of caught ? namesIn(caught.name) : []) reader.bind(name);
      if (caught) definePattern(reader, caught.name, UNKNOWN);
      reader.read(block);
    }),
  [Kind.LabeledStatement]: (reader, node: ts.LabeledStatement) => void reader.read(node.statement),
  [Kind.BreakStatement]: () => {},
  [Kind.ContinueStatement]: () => {},
};
