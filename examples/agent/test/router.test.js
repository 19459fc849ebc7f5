import assert from "node:assert/strict";
import { test } from "node:test";
import { route } from "../dist/router.js";

await test("a known name is a command", () => {
  assert.deepEqual(route("/help"), { command: "help" });
});

await test("anything else is a question", () => {
  assert.deepEqual(route("/dance"), { question: "/dance" });
});
