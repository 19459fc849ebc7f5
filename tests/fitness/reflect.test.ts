import { expect, test } from "vitest";
import { Ledger } from "#ledger";
import { governedRepo } from "../support/index.js";

test("`reflect` plots the scores of what landed, however it got there", async () => {
  const repo = governedRepo();
  const ledger = new Ledger(`${repo.dir}/.git/fitness-gate`);
  const metric = "<b>accuracy";
  const judged = (base, score) => {
    const commit = repo.commit({ "score.txt": `${score}` });
    const [subject, scores] = [
      repo.git("rev-parse", "HEAD^{tree}"),
      [{ metric, better: "higher", base, score }],
    ];
    const data = { checks: [{ name: "fitness", status: "passed" }], findings: [], scores };
    ledger.append({ kind: "verdict", status: "approve", subject, data });
    return commit;
  };
  const commits = [judged(0.5, 0.7), judged(0.7, 0.9)];
  repo.git("branch", "--force", "main");
  judged(0.9, 1);

  const reflect = (format) => repo.cli(["reflect", "--quick", "--format", format]);
  const [{ landings }] = (await reflect("json")).json.reflection.scores;
  expect(landings.map(({ commit, score }) => [commit, score])).toEqual([
    [commits[0], 0.7],
    [commits[1], 0.9],
  ]);
  const { stdout } = await reflect("html");
  expect(stdout).toMatch(/<polyline[^>]*points="\d+,136 \d+,83 \d+,30"/);
  expect(stdout).toMatch(/▁[▄▅]█/);
  expect(stdout).not.toContain(metric);
});
