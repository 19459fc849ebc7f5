import { join } from "node:path";
import { Ledger } from "#ledger";
import { governedRepo } from "../support/index.js";

export const SOURCE = `export function greet(name) {
  return "hello " + name;
}
console.log(greet("you"));
`;

/** A governed agent with main checked out. */
export function agentRepo(selfRepair = {}, files = {}, policy = {}) {
  const repo = governedRepo(
    { "src/cli.js": SOURCE, "prompts/system.md": "Be careful.\n", ".gitignore": "logs/\n.env\n", ...files },
    {
      entries: ["src/cli.js"],
      kernel: ["prompts/**"],
      selfRepair: { logs: ["logs/agent.log"], ...selfRepair },
      ...policy,
    },
  );
  repo.git("checkout", "--quiet", "main");
  return {
    ...repo,
    tip: () => repo.git("rev-parse", "main"),
    ledger: () => new Ledger(join(repo.dir, ".git/fitness-gate")),
  };
}

export const body = ({ text }) => text.replace(/\n\[source: .*$/, "");
