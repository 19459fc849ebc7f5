/** A dangerous operation or a sensitive path in some text. */
export interface Operation {
  /** From a fixed list, so it never repeats anything of the text. */
  name: string;
  offset: number;
  /** The command or path as written. */
  text: string;
}

/**
 * How far text is taken at its word. `script`: it runs, so all counts but comments and what is only
 * printed. `string`: it may run, so a whole command counts. `prose`: a model reads it, so all counts.
 * `code`: it is source without its strings and comments, so only an evaluation counts.
 */
export type Reading = "script" | "string" | "prose" | "code";

const WORD_START = String.raw`(?<![\w.$-])`;
const SHELL = String.raw`(?:\S{0,40}/)?(?:(?:ba|z|da|k|fi)?sh|iex|Invoke-Expression)(?![\w.-])`;
const INTERPRETER = String.raw`(?:python[\d.]*|node|perl|ruby)(?=\s+-(?:\s|$)|[ \t]*(?:$|[;&|)"'\x60]))`;
const DOWNLOAD = String.raw`(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b`;
const WRAPPERS = String.raw`(?:(?:sudo|(?:/usr/bin/)?env|-\w+|\w+=\S*)\s+){0,6}`;
const ARGUMENTS = String.raw`[^\n;&|\x60]{0,400}`;

const pattern = (source: string): RegExp => new RegExp(WORD_START + source, "gm");

const COMMANDS: { name: string; pattern: RegExp; applies?: (command: string) => boolean }[] = [
  { name: "sudo", pattern: pattern(String.raw`(?:sudo|doas|pkexec)(?![\w/=:-]|\.\w)${ARGUMENTS}`) },
  { name: "rm -rf", pattern: pattern(String.raw`rm(?=["',\s])${ARGUMENTS}`), applies: removesByForce },
  {
    name: "rm -rf",
    pattern: pattern(String.raw`Remove-Item\b${ARGUMENTS}`),
    applies: (it) => /\s-Recurse\b/i.test(it) && /\s-Force\b/i.test(it),
  },
  { name: "mkfs", pattern: pattern(String.raw`mkfs\b${ARGUMENTS}`) },
  {
    name: "dd",
    pattern: pattern(String.raw`dd(?=["',\s])${ARGUMENTS}`),
    applies: (it) => /[\s"'][io]f=/.test(it),
  },
  {
    name: "a download piped to a shell",
    pattern: pattern(
      String.raw`${DOWNLOAD}(?:(?!&&|\|\|)[^\n]){0,2000}?\|\s*${WRAPPERS}(?:${SHELL}|${INTERPRETER})`,
    ),
  },
  {
    name: "a download piped to a shell",
    pattern: pattern(
      String.raw`(?:${SHELL}|source|eval|\.)\s+(?:-\w+\s+){0,4}["']?(?:[<$]\(|\x60)\s*${DOWNLOAD}${ARGUMENTS}`,
    ),
  },
  {
    name: "a download piped to a shell",
    pattern: pattern(
      String.raw`(?:iex|Invoke-Expression) ?\([^\n]{0,200}?(?:${DOWNLOAD}|DownloadString)${ARGUMENTS}`,
    ),
  },
];

/** For text that has no syntax tree. */
const EVALUATIONS: typeof COMMANDS = [
  { name: "eval", pattern: pattern(String.raw`(?<!\b(?:def|function) )eval(?:\(| +["']?\$)${ARGUMENTS}`) },
  { name: "new Function", pattern: pattern(String.raw`new Function\(${ARGUMENTS}`) },
  { name: "vm.run*", pattern: pattern(String.raw`vm\.run\w+\(${ARGUMENTS}`) },
];

/** How nearly every Dockerfile ends an install. */
const PACKAGE_LISTS = /^rm -rf \/var\/lib\/apt\/lists\/\*\s*$/;
const COMMENT = /^\s*(#|\/\/|REM\s)|^[^"'`]*\s#\s/;
/** What precedes a word that is an argument of something harmless, or a label. */
const HARMLESS_LEAD =
  /^[\s@-]*(?:(?:run:|RUN|then|else|do|if|!)\s+)*(?:(?:echo|printf|print|Write-\w+|which|type|command -v|apt(?:-get)?|apk)(?:\s|$)|(?:(?:log|print)_?\w*|die|fail|error|warn(?:ing)?|info|say)\s+["']|(?:name|description|title|label|summary|placeholder|about|message|body)(?::| =)\s)/;
const QUOTED = /'[^']*'|"[^"]*"/g;
const PASSED_ON = /(?<!\|)\|(?!\|)|>(?!&|\s*\/dev\/null)/;
const MOST_CONTEXT = 400;
const SUBCOMMAND_LEAD = /\b(git|docker|podman|npm|pnpm|s3|gsutil)["',\s[]+$/;
const COMMAND_POSITION =
  /^\s*(?:(?:\$|then|do|else|xargs|exec|nohup|time|sudo|\w*sh -c|\w+=\S*)\s+["']?)*(?:\/\S*\/)?$/;
const ENGLISH =
  /^\S+\s+(is|are|was|and|or|to|not|in|for|on|with|access|commands?|privileges?|password|requires?d?)\b/;

export function findCommands(source: string, reading: Reading): Operation[] {
  // Of equal length, so that offsets hold.
  const text = source.replace(/\\\r?\n/g, (joint) => " ".repeat(joint.length));
  const table = [...(reading === "code" ? [] : COMMANDS), ...(reading === "string" ? [] : EVALUATIONS)];
  return table.flatMap(({ name, pattern, applies }) =>
    [...text.matchAll(pattern)]
      .filter((match) => (applies?.(match[0]) ?? true) && counts(text, match.index, match[0], reading))
      .map((match) => ({ name, offset: match.index, text: match[0] })),
  );
}

function removesByForce(command: string): boolean {
  if (PACKAGE_LISTS.test(command)) return false;
  const words = command.split(/["',\s[\]]+/);
  const has = (flag: RegExp): boolean => words.some((word) => flag.test(word));
  const isRecursive = has(/^(-[a-zA-Z]*[rR]|--recursive)/);
  return isRecursive && has(/^(-[a-zA-Z]*f|--force|--no-preserve-root|(\/|~\/?|\$HOME\/?)\*?$)/);
}

function counts(text: string, offset: number, command: string, reading: Reading): boolean {
  if (SUBCOMMAND_LEAD.test(text.slice(Math.max(0, offset - 20), offset))) return false;
  if (reading !== "string") return reading !== "script" || !isInert(text, offset);
  const hasOperand = /\s[^\s-]/.test(command);
  const lead = lineBefore(text, offset)
    .split(/[;&|]|\$\(/)
    .at(-1)!;
  return hasOperand && COMMAND_POSITION.test(lead) && !ENGLISH.test(command);
}

/** In a script, whether this place is in a comment, or in text that is only printed. */
export function isInert(text: string, offset: number): boolean {
  const before = lineBefore(text, offset);
  if (COMMENT.test(before)) return true;
  const [rest = ""] = text.slice(offset, offset + MOST_CONTEXT).split("\n", 1);
  // Within quotes an operator is only text, unless the quotes hold a command.
  const line = (before + rest).replace(QUOTED, (it) =>
    /^".*(\$\(|`)/.test(it) ? it : it.replace(/[;&|<>]/g, "_"),
  );
  const lead = line
    .slice(0, before.length)
    .split(/[;&|`<>]|\$\(/)
    .at(-1)!;
  return HARMLESS_LEAD.test(lead) && rest.length < MOST_CONTEXT && !PASSED_ON.test(line.slice(before.length));
}

/** Empty where the line is too long to tell, so that nothing there is excused. */
function lineBefore(text: string, offset: number): string {
  const window = text.slice(Math.max(0, offset - MOST_CONTEXT), offset);
  const start = window.lastIndexOf("\n");
  return start === -1 && offset > MOST_CONTEXT ? "" : window.slice(start + 1);
}
