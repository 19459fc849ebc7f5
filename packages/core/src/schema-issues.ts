import type { z } from "zod";
import { nearest } from "./text.js";

type Issue = z.core.$ZodIssue;
type Path = (string | number)[];

export interface Explanation {
  path: Path;
  cause: string;
  remedy: string;
}

/** Explains the most relevant of zod's issues to the person who typed the value. */
export function explainIssue(schema: z.ZodType, issues: readonly Issue[]): Explanation {
  const issue = withinUnion(schema, mostRelevant(issues));
  const path = issue.path as Path;
  const place = path.length === 0 ? "the top level" : `"${formatPath(path)}"`;
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0]!;
    const valid = [...new Set(schemasAt(schema, path).flatMap(keysOf))].filter((name) => name !== "$schema");
    const guess = nearest(key, valid);
    return {
      path: [...path, key],
      cause: `unknown key "${key}" at ${place}.`,
      remedy: guess ? `Did you mean "${guess}"? The valid keys are: ${valid.join(", ")}.` : "Remove it.",
    };
  }
  if (issue.code === "invalid_value") {
    const values = issue.values.map((value) => JSON.stringify(value)).join(", ");
    const found = issue.input === undefined ? "is missing" : `cannot be ${JSON.stringify(issue.input)}`;
    return {
      path,
      cause: `${place} ${found}.`,
      remedy: `Set it to ${issue.values.length > 1 ? "one of " : ""}${values}.`,
    };
  }
  if (issue.code === "invalid_type") {
    const found = issue.input === undefined ? "is missing" : `is ${withArticle(typeOf(issue.input))}`;
    return { path, cause: `${place} ${found}.`, remedy: `Set it to ${withArticle(issue.expected)}.` };
  }
  const reason = issue.code === "invalid_key" ? (issue.issues[0] ?? issue).message : issue.message;
  return {
    path,
    cause: `${place} is not valid: ${reason.replace(/\.$/, "")}.`,
    remedy: "Correct it at that place.",
  };
}

/** A misspelt key also makes the right one missing, and the spelling is the cause. */
function mostRelevant(issues: readonly Issue[]): Issue {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return issue;
  const wrongKind = (branch: Issue[]): boolean =>
    branch.some((it) => it.code === "invalid_type" && !it.path.length);
  const unknownKeys = (branch: Issue[]): number =>
    branch.flatMap((it) => (it.code === "unrecognized_keys" && !it.path.length ? it.keys : [])).length;
  const [closest] = issue.errors.toSorted(
    (a, b) => +wrongKind(a) - +wrongKind(b) || unknownKeys(a) - unknownKeys(b) || a.length - b.length,
  );
  const inner = mostRelevant(closest!);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

/**
 * Where one option of a union has only unknown keys, zod reports that option alone, although the value may be
 * meant for another. `{ "say": 3 }` has a wrong type, and not an unknown key.
 */
function withinUnion(schema: z.ZodType, issue: Issue): Issue {
  if (issue.code !== "unrecognized_keys" || issue.input === undefined) return issue;
  const errors = schemasAt(schema, issue.path as Path)
    .map((option) => (option as z.ZodType).safeParse(issue.input, { reportInput: true }).error?.issues ?? [])
    .filter((issues) => issues.length > 0);
  return errors.length > 1 ? mostRelevant([{ ...issue, code: "invalid_union", errors }]) : issue;
}

/** The schemas that a value at this path may meet: several, where the path crosses a union. */
function schemasAt(schema: z.core.$ZodType, path: Path): z.core.$ZodType[] {
  const definition = (schema as z.core.$ZodTypes)._zod.def;
  const [step, ...rest] = path;
  if ("innerType" in definition) return schemasAt(definition.innerType, path);
  if (definition.type === "pipe")
    return [definition.in, definition.out].flatMap((side) => schemasAt(side, path));
  if (definition.type === "union") return definition.options.flatMap((option) => schemasAt(option, path));
  if (step === undefined) return [schema];
  switch (definition.type) {
    case "array":
      return typeof step === "number" ? schemasAt(definition.element, rest) : [];
    case "record":
      return schemasAt(definition.valueType, rest);
    case "object":
      return Object.hasOwn(definition.shape, step) ? schemasAt(definition.shape[step]!, rest) : [];
    default:
      return [];
  }
}

function keysOf(schema: z.core.$ZodType): string[] {
  const definition = (schema as z.core.$ZodTypes)._zod.def;
  if (definition.type === "record") return [...(definition.keyType._zod.values ?? [])].map(String);
  return definition.type === "object" ? Object.keys(definition.shape) : [];
}

function formatPath(path: Path): string {
  return path.map((step, at) => (typeof step === "number" ? `[${step}]` : at ? `.${step}` : step)).join("");
}

function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function withArticle(type: string): string {
  const name = { record: "object", int: "integer" }[type] ?? type;
  return name === "null" ? name : `${/^[aeiou]/.test(name) ? "an" : "a"} ${name}`;
}
