import { groupBy } from "#core";
import type { LandingData, VerdictData } from "#fitness-gate";
import { isoTime } from "../time.js";
import type { Workspace } from "../workspace.js";

/** The most landings that a plot shows. */
const MAX_LANDINGS = 40;

/** One metric of the fitness check, over the patches that landed. */
export interface ScoreHistory {
  metric: string;
  better: "higher" | "lower";
  /** Oldest first. `base` is absent where base had no score. */
  landings: { commit: string; at: string; score: number; base?: number | undefined }[];
}

/** A tree has landed when `land` recorded it, or when a push or a merge has put it on the protected branch. */
export async function readScoreHistories(
  { ledger, repository, tip }: Workspace,
  since: number,
): Promise<ScoreHistory[]> {
  const verdicts = ledger.list<Partial<VerdictData>>({
    kind: "verdict",
    status: "approve",
    since,
    contains: '"scores"',
  });
  if (verdicts.length === 0) return [];
  const history = ["rev-list", "--first-parent", "--format=%T %H", `--max-age=${Math.floor(since / 1000)}`];
  const lines = tip === undefined ? [] : (await repository.text([...history, tip])).split("\n");
  const commits = new Map(lines.map((line) => line.split(" ") as [tree: string, commit: string]));
  for (const { data, subject } of ledger.entries<LandingData>({ kind: "landing", since }))
    commits.set(data.tree, subject!);

  // A patch is often checked several times. A revert reaches an old tree again, from another base.
  const patches = groupBy(verdicts, ({ subject, data }) => `${data.base} ${subject}`);
  const points = [...patches.values()]
    .map((checks) => checks.at(-1)!)
    .sort((a, b) => a.id - b.id)
    .flatMap(({ subject = "", at, data: { scores = [] } }) => {
      const commit = commits.get(subject);
      return commit === undefined ? [] : scores.map((it) => ({ ...it, commit, at: isoTime(at) }));
    });
  return [...groupBy(points, ({ metric }) => metric)].map(([metric, all]) => ({
    metric,
    better: all.at(-1)!.better,
    landings: all.slice(-MAX_LANDINGS).map(({ commit, at, score, base }) => ({ commit, at, score, base })),
  }));
}
