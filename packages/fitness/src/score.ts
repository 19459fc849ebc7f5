// Reads what one run of the evaluation printed. No input or output.
import { createHash } from "node:crypto";
import type { Toolchain } from "./toolchain.js";

type Values = Readonly<Record<string, number>>;

/** One run's results, for the policy's metrics alone. */
export interface Score {
  /** A metric that was not printed as a finite number is left out. */
  totals: Values;
  /** Each case's values, by its name. Empty when the evaluation reports no cases. */
  cases: Readonly<Record<string, Values>>;
  /** Equal for two runs exactly when they name the same cases. */
  caseSet: string;
  /** How many lines before the last one also name every metric, and `cases` if that has any. */
  earlierScores: number;
  /** What the run was scored with. */
  toolchain?: Toolchain;
}

/** `undefined` when the last line is not a JSON object, or its `cases` is not an object of objects. */
export function parseScore(output: string, metrics: readonly string[]): Score | undefined {
  const lines = output.trimEnd().split("\n");
  const printed = parseJson(lines.pop()!);
  if (!isObject(printed)) return undefined;
  const { cases = {} } = printed;
  if (!isObject(cases) || !Object.values(cases).every(isObject)) return undefined;
  const names = Object.keys(cases).sort();
  // Searched as text, so that a line still counts when other output ran into it.
  const keys = names.length > 0 ? [...metrics, "cases"] : metrics;
  const isScore = (line: string): boolean => keys.every((name) => line.includes(JSON.stringify(name)));
  return {
    totals: valuesOf(printed, metrics),
    cases: Object.fromEntries(names.map((name) => [name, valuesOf(cases[name] as typeof cases, metrics)])),
    caseSet: createHash("sha256").update(JSON.stringify(names)).digest("hex"),
    earlierScores: lines.filter(isScore).length,
  };
}

export function valueOf(values: Values | undefined, metric: string): number | undefined {
  return values && Object.hasOwn(values, metric) ? values[metric] : undefined;
}

export function areIdentical(scores: readonly Score[]): boolean {
  return new Set(scores.map((score) => JSON.stringify(score))).size === 1;
}

/** Beyond this size a variance would overflow, and every comparison with it would be false. */
const LARGEST = 1e50;

function valuesOf(printed: Record<string, unknown>, metrics: readonly string[]): Values {
  return Object.fromEntries(
    metrics.flatMap((name) => {
      const value = typeof printed[name] === "boolean" ? Number(printed[name]) : printed[name];
      return typeof value === "number" && Math.abs(value) < LARGEST ? [[name, value]] : [];
    }),
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
