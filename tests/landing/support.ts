import { join } from "node:path";
import { Ledger } from "#ledger";
import { governedRepo } from "../support/index.js";

/** A governed repository with main checked out. `propose` makes a branch and comes back to main. */
export function landingRepo(policy = {}, files = {}) {
  const repo = governedRepo(
    { "src/cli.js": "console.log(1);\n", "notes.txt": "one\n", ...files },
    { entries: ["src/cli.js"], ...policy },
  );
  repo.git("checkout", "--quiet", "main");
  return {
    ...repo,
    tip: () => repo.git("rev-parse", "main"),
    ledger: () => new Ledger(join(repo.dir, ".git/fitness-gate")),
    propose(name, changes, from = "main") {
      repo.branch(name, from);
      const commit = repo.commit(changes);
      repo.git("checkout", "--quiet", "main");
      return commit;
    },
  };
}

export const noBadFile = ({ changes }) =>
  changes.filter(({ path }) => path === "bad.txt").map(({ path }) => ({ file: path, message: "bad" }));
