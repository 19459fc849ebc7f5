import { expect, test } from "vitest";
import { resolveAction } from "./action-names.js";
import { codebaseSearch } from "./codebase-search.js";
import { logViewer } from "./log-viewer.js";
import { selfControl } from "./self-control.js";
import { selfModify } from "./self-modify.js";
import { toolAudit } from "./tool-audit.js";

const GUESSES = [
  [toolAudit, "errors", "get_recent_errors getErrors list-failed-calls show_exceptions errors_recent"],
  [toolAudit, "stats", "get_stats get_stats_summary GET_STATISTICS tool_usage_stats error_stats get_metrics"],
  [toolAudit, "recent", "get_recent_calls list_tool_calls get_call_history get_recent"],
  [toolAudit, "detail", "get_call_detail get_error_details get_call_by_id"],
  [logViewer, "tail", "get_recent_logs read_log tail_logs get_last_n_lines"],
  [logViewer, "errors", "get_recent_errors get_error_logs find_errors"],
  [logViewer, "search", "search_log grep_logs find_in_logs"],
  [codebaseSearch, "grep", "search_code search_files grep_code find_in_files"],
  [codebaseSearch, "symbol", "find_function get_definition search_symbols"],
  [codebaseSearch, "read", "get_file get_file_content read_lines view_source"],
  [codebaseSearch, "list", "list_directory get_modules list_all_files"],
  [selfControl, "status", "get_status check_status getSystemStatus health_check"],
  [selfModify, "check", "check_patch validate_changes"],
];

test.each(
  GUESSES.flatMap(([tool, action, names]) => names.split(" ").map((name) => [tool.name, name, action, tool])),
)("%s takes %s for %s", (_, name, action, { actions }) => expect(resolveAction(name, actions)).toBe(action));

test.each([
  ["clear_errors", toolAudit],
  ["reset_stats", toolAudit],
  ["delete_logs", logViewer],
  ["write_file", codebaseSearch],
  ["do_restart", selfControl],
  ["restart_status", selfControl],
  ["get_process", selfControl],
  ["check_and_submit", selfModify],
  ["submit_patch", selfModify],
])("%s is refused", (name, { actions }) => {
  expect(() => resolveAction(name, actions)).toThrow("Unknown action");
});
