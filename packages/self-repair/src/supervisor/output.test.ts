import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { endOf } from "./output.js";

test("a stack trace names the repository's files, and drives no terminal", () => {
  const output =
    "\u001b[31mTypeError\u001b[0m: x\b\r\n    at f (file:///c/1/src/a.js:1:2)\n    at /c/1/b.js:3\n\n";
  expect(endOf(output, "/c/1", 100)).toBe("TypeError: x\\u0008\n    at f (src/a.js:1:2)\n    at b.js:3");
});

test("a secret is masked wherever the cut falls", () => {
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const output = `${pem}password=hunter2hunter2\nend`;
  for (let length = 3; length <= output.length; length++) {
    const end = endOf(output, "/c", length);
    expect(end).not.toMatch(/hunter2|ter2\n/);
    expect(end).not.toContain(pem.split("\n")[1].slice(-8));
    expect(end).toMatch(/end$/);
  }
});
