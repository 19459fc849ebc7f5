import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { statementOf } from "./signatures.js";

test("a signature is bound to the repository, to every term of the request, and to the answer", () => {
  const request = { id: "1", action: "restart", commit: "a", reason: "r", expiresAt: "t" };
  const here = { commonDir: tmpdir() };
  const statements = [
    statementOf(here, request, "approve"),
    statementOf(here, request, "deny"),
    statementOf({ commonDir: "/" }, request, "approve"),
    ...Object.keys(request).map((term) => statementOf(here, { ...request, [term]: "other" }, "approve")),
  ];
  expect(new Set(statements).size).toBe(8);
});
