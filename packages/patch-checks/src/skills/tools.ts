/** Known unless the policy has a list: the common tools of Claude Code, Codex, Gemini CLI and self-repair. */
const BUILT_IN_TOOLS = `
  Agent AskUserQuestion Bash Edit Glob Grep LS MultiEdit NotebookEdit Read Skill Task TodoWrite WebFetch WebSearch Write
  apply_patch exec_command shell update_plan view_image web_search
  ask_user google_web_search grep_search list_directory read_file read_many_files replace run_shell_command
  web_fetch write_file write_todos
  codebase_search log_viewer self_control self_modify tool_audit`
  .trim()
  .split(/\s+/);

/** A name in snake case, or any name set as code, beside the word "tool"; or the name of an MCP tool. */
const MENTION =
  /(?<![\w./-])(?:([a-z][a-z\d]*_\w+|(?<=`)[A-Za-z]\w+(?=`))`? [Tt]ool\b|[Tt]ool `([A-Za-z]\w+)`|(mcp__[\w-]+__[\w-]*\w))/g;
/** As in "the `jq` tool", which is more often a program than a tool of the harness. */
const PLAIN_WORD = /^([a-z\d]+|[A-Z\d]+)$/;

/** The tools of `allowed-tools` and of the body that are not among `known`. */
export function unknownTools(allowed: unknown, body: string, known: readonly string[] | undefined): string[] {
  return toolsNamed(allowed, body, known !== undefined).filter((tool) => !isKnownTool(tool, known));
}

function toolsNamed(allowed: unknown, body: string, withPlainWords: boolean): string[] {
  const listed = [allowed]
    .flat()
    .filter((item) => typeof item === "string")
    .join(" ");
  // `Bash(git add:*)` names Bash.
  const declared = listed.replace(/\([^)]*\)/g, " ").match(/[^\s,]+/g) ?? [];
  const mentioned = [...body.matchAll(MENTION)].map((match) => (match[1] ?? match[2] ?? match[3])!);
  return [...new Set([...declared, ...mentioned.filter((name) => withPlainWords || !PLAIN_WORD.test(name))])];
}

/** Letter case is ignored, and an entry that ends in `*` covers every name with that start. */
function isKnownTool(tool: string, known: readonly string[] = BUILT_IN_TOOLS): boolean {
  const name = tool.toLowerCase();
  return known
    .map((entry) => entry.toLowerCase())
    .some((entry) => (entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : name === entry));
}
