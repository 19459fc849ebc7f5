// All that a scenario hands to the program, as the program may read it.
import { unescape } from "node:querystring";
import { groupBy, unique } from "#core";
import { keyPresses } from "../injected/keys.mjs";
import { inputText } from "../injected/text.mjs";
import type { ModelEntry } from "./model-schema.js";
import type { Scenario } from "./schema.js";
import { submittedText, typedText } from "./typed-text.js";

/** A search asks about each script of each process. */
const inputs = new WeakMap<Scenario, string>();

/**
 * One text to search for names. It holds each part as it is written, and as it stands once keys are applied,
 * pieces of a stream are joined, and escapes and a shell's quotes are undone.
 */
export function inputOf(scenario: Scenario): string {
  if (!inputs.has(scenario)) {
    // Escaped line breaks would otherwise join two words.
    const written = JSON.stringify(partsOf(scenario)).replace(/\\+[nrt]/g, " ");
    const decoded = unescape(written).replace(/\\+u([\da-f]{4})/gi, (_, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
    inputs.set(scenario, unique([written, decoded, decoded.replace(/["'\\]/g, "")]).join(" "));
  }
  return inputs.get(scenario)!;
}

function partsOf({ args, stdin, env, files = {}, programs, model = [], steps = [] }: Scenario): unknown[] {
  const presses = steps.flatMap((step) => ("keys" in step ? keyPresses(step.keys) : []));
  const piped = [stdin, ...steps.map((step) => ("stdin" in step ? step.stdin : ""))].map(inputText);
  // What a scenario expects comes from the program, and chooses nothing.
  const given = [...steps, ...model.flat()].map((it) => ({ ...it, expect: undefined }));
  const joined = [piped.join(""), typedText(presses), submittedText(presses), model.map(streamedTexts)];
  return [args, env, Object.values(files), programs, given, joined];
}

/** A client joins the pieces that the events of a raw reply hold under one name, such as `delta`. */
function streamedTexts(entry: ModelEntry): string[] {
  const lines = "body" in entry ? entry.body?.replace(/^data:/gm, "").split("\n") : undefined;
  const pieces = (("events" in entry ? entry.events : lines) ?? []).flatMap((it) => piecesOf("", it));
  return [...groupBy(pieces, ([name]) => name).values()].map((it) => it.map(([, text]) => text).join(""));
}

function piecesOf(name: string, value: unknown): [name: string, text: string][] {
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, child]) => piecesOf(key, child));
  if (typeof value !== "string") return [];
  try {
    if (/^\s*[[{]/.test(value)) return piecesOf(name, JSON.parse(value));
  } catch {
    // It is a piece of JSON, and not an event.
  }
  return [[name, value]];
}
