import { expect, test } from "vitest";
import { explainIssue } from "#core";
import { modelScript } from "./model-schema.js";

test.each([
  [{ sya: "Hi" }, 'unknown key "sya" at "[0]". Did you mean "say"?'],
  [{ say: 3 }, '"[0].say" is a number. Set it to a string.'],
  [{ call: "a", input: "{}" }, '"[0].input" is a string. Set it to an object.'],
  [{ call: "a", args: {} }, 'unknown key "args"'],
  [{ say: "Hi", input: {} }, "`input` needs a `call`"],
  [{}, "a turn has `say`, `call` or `error`"],
  [[], "it is empty"],
  [[{ call: "a" }, { call: 1 }], '"[0][1].call" is a number.'],
  [{ error: "No", status: 200 }, '"[0].status" is not valid'],
  [{ error: 429 }, '"[0].error" is a number.'],
  [{ json: {}, status: "200" }, '"[0].status" is a string.'],
  [{ json: {}, body: "" }, "exactly one of `json`, `events` and `body`"],
])("%j is explained", (entry, explanation) => {
  const { error } = modelScript.safeParse([entry], { reportInput: true });
  const { cause, remedy } = explainIssue(modelScript, error.issues);
  expect(`${cause} ${remedy}`).toContain(explanation);
});
