/** Known unless the policy has a list: the common tools of Claude Code, Codex, Gemini CLI and self-repair. */
const BUILT_IN_TOOLS = `
  Agent AskUserQuestion Bash Edit Glob Grep LS MultiEdit NotebookEdit Read Skill Task TodoWrite WebFetch WebSearch Write
  apply_patch exec_command shell update_plan view_image web_search
  ask_user google_web_search grep_search list_directory read_file read_many_files replace run_shell_command
  web_fetch write_file write_todos
  codebase_search log_viewer self_control self_modify tool_audit`
  .trim()
  .split(/\s+/);

/** Those of `allowed-tools`, and those that the body calls "the `some_name` tool". */
export function toolsNamed(allowed: unknown, body: string): string[] {
  const listed = [allowed]
    .flat()
    .filter((item) => typeof item === "string")
    .join(" ");
  // `Bash(git add:*)` names Bash.
  const declared = listed.replace(/\([^)]*\)/g, " ").match(/[^\s,]+/g) ?? [];
  const mentioned = [...body.matchAll(/`([a-z][a-z\d]*_\w+)` tool\b/gi)].map((match) => match[1]!);
  return [...new Set([...declared, ...mentioned])];
}

/** Letter case is ignored, and an entry that ends in `*` covers every name with that start. */
export function isKnownTool(tool: string, known: readonly string[] = BUILT_IN_TOOLS): boolean {
  const name = tool.toLowerCase();
  return known
    .map((entry) => entry.toLowerCase())
    .some((entry) => (entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : name === entry));
}
