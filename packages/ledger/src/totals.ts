import type { Connection } from "./sqlite.js";

export interface ToolStatistics {
  calls: number;
  succeeded: number;
  /** Errors and refusals. Calls that are neither are still running, or their process died. */
  failed: number;
  /** Of the calls that ended; `null` when none did. */
  successRate: number | null;
  meanMs: number | null;
}

export interface CallStatistics extends ToolStatistics {
  /** Busiest first. */
  tools: (ToolStatistics & { tool: string })[];
}

export type Totals = [calls: number, succeeded: number, failed: number, ms: number];

const TOTALS = "calls, succeeded, failed, ms";

/** Adds to the totals at the time when the call began, and to the few rows after it. */
export function addToTotals(connection: Connection, tool: string, at: number, amounts: Totals): void {
  const before = totalsAt(connection, tool, at);
  connection.run("INSERT OR IGNORE INTO call_totals VALUES (?, ?, ?, ?, ?, ?)", [tool, at, ...before]);
  connection.run(
    `UPDATE call_totals SET calls = calls + ?, succeeded = succeeded + ?, failed = failed + ?, ms = ms + ?
     WHERE tool = ? AND at >= ?`,
    [...amounts, tool, at],
  );
}

/** One call of the tool `leftOut`, which has not ended, is not counted. */
export function callStatistics(
  connection: Connection,
  since: number,
  until: number,
  leftOut?: string,
): CallStatistics {
  const perTool = toolNames(connection)
    .map((tool) => {
      const before = totalsAt(connection, tool, Math.min(since - 1, until));
      const totals = totalsAt(connection, tool, until).map((sum, at) => sum - before[at]!) as Totals;
      if (tool === leftOut) totals[0]--;
      return { tool, totals };
    })
    .filter(({ totals }) => totals[0] > 0)
    .sort((a, b) => b.totals[0] - a.totals[0]);
  const overall = [0, 1, 2, 3].map((at) => perTool.reduce((sum, { totals }) => sum + totals[at]!, 0));
  return {
    ...toStatistics(overall as Totals),
    tools: perTool.map(({ tool, totals }) => ({ tool, ...toStatistics(totals) })),
  };
}

/** Each tool keeps its last row up to `time`, which later periods are measured from. */
export function pruneTotals(connection: Connection, time: number): void {
  for (const tool of toolNames(connection)) {
    connection.run(
      `DELETE FROM call_totals WHERE tool = ?1
       AND at < (SELECT max(at) FROM call_totals WHERE tool = ?1 AND at <= ?2)`,
      [tool, time],
    );
  }
}

function totalsAt(connection: Connection, tool: string, time: number): Totals {
  const sql = "SELECT * FROM call_totals WHERE tool = ? AND at <= ? ORDER BY at DESC LIMIT 1";
  return connection.rows<Totals>(TOTALS, sql, [tool, time])[0] ?? [0, 0, 0, 0];
}

/** Steps from name to name through the key, where DISTINCT would read every row. */
function toolNames(connection: Connection): string[] {
  const sql = `WITH RECURSIVE names(name) AS (
      SELECT min(tool) FROM call_totals
      UNION ALL SELECT (SELECT min(tool) FROM call_totals WHERE tool > name) FROM names WHERE name IS NOT NULL
    ) SELECT name FROM names WHERE name IS NOT NULL`;
  return connection.rows<[string]>("name", sql).flat();
}

function toStatistics([calls, succeeded, failed, ms]: Totals): ToolStatistics {
  const ended = succeeded + failed;
  return {
    calls,
    succeeded,
    failed,
    successRate: ended === 0 ? null : succeeded / ended,
    meanMs: ended === 0 ? null : ms / ended,
  };
}
