import { readFile } from "node:fs/promises";
import { z } from "zod";
import { decodeText, GateError, isSourcePath, maskFileText, plural } from "#core";
import type { SourceLocation } from "#orphan-detector";
import { readAllFacts } from "#source";
import { scan } from "../scan/index.js";
import { defineTool, required, type ToolContext } from "./definition.js";
import { itemsNeeded, page, pagingParameters } from "./paging.js";
import { compile, searchParameters, showHit } from "./search.js";
import { insidePath, trackedFiles } from "./tracked.js";

const parameters = z.object({
  path: z.string().optional().describe("A file or directory, from the repository's root."),
  symbol: z.string().optional().describe("A name such as parsePrice or Registry.call."),
  startLine: z.int().min(1).optional().describe("read: the first line."),
  endLine: z.int().min(1).optional().describe("read: the last line."),
  ...searchParameters,
  ...pagingParameters,
});

type Input = z.output<typeof parameters>;

const TYPE_DECLARATION =
  /^\s*(?:(?:export|declare|default) )*(?:interface|type) ([\w$]+) ?(?:[<={]|extends\b)/;

export const codebaseSearch = defineTool(
  "codebase_search",
  "Read your own source: the tracked files.",
  parameters,
  {
    grep: {
      summary: "lines that match a pattern, optionally under a path",
      aliases: ["search", "find_in_files"],
      run: grep,
    },
    symbol: {
      summary: "where a symbol is declared",
      aliases: ["find_symbol", "definition"],
      run: findSymbol,
    },
    list: {
      summary: "the modules and other files, optionally under a path",
      aliases: ["list_modules", "modules", "list_files", "files", "ls"],
      run: list,
    },
    read: {
      summary: "a file, or a range of its lines",
      aliases: ["read_file", "read_range", "cat", "view"],
      run: read,
    },
    why: {
      summary: "how production reaches a path or a symbol, or that it does not",
      aliases: ["explain"],
      run: explain,
    },
  },
);

async function grep(input: Input, { repository }: ToolContext): Promise<string> {
  const job = {
    find: compile(input),
    context: input.context ?? 0,
    newest: false,
    max: itemsNeeded(input, 50),
  };
  const hits = await scan({ ...job, files: await trackedFiles(repository, input.path) }, repository.signal);
  return page(hits.map(showHit), input, { empty: "No line matches.", defaultLimit: 50 });
}

async function findSymbol(input: Input, { repository }: ToolContext): Promise<string> {
  const wanted = required(input.symbol, "symbol");
  const found: string[] = [];
  for (const { name, path } of await trackedFiles(repository, input.path)) {
    const text = isSourcePath(name) ? decodeText(await readFile(path, { signal: repository.signal })) : "";
    if (!text.includes(wanted.split(".").at(-1)!)) continue;
    const [facts] = await readAllFacts([{ path: name, bytes: Buffer.from(text) }]);
    const units = [...facts!.units, ...typesIn(text)].filter(({ symbol }) =>
      `.${symbol}`.endsWith(`.${wanted}`),
    );
    found.push(...units.map(({ line, kind, symbol }) => `${name}:${line}: ${kind} ${symbol}`));
    if (found.length >= itemsNeeded(input)) break;
  }
  return page(found, input, { empty: `Nothing declares ${wanted}. The action "grep" finds mentions.` });
}

/** The orphan analysis never reports a type, so its list of declarations has none. */
function typesIn(text: string): { line: number; kind: string; symbol: string }[] {
  return text.split("\n").flatMap((content, at) => {
    const symbol = TYPE_DECLARATION.exec(content)?.[1];
    return symbol === undefined ? [] : [{ line: at + 1, kind: "type", symbol }];
  });
}

async function list(input: Input, { repository }: ToolContext): Promise<string> {
  const names = (await trackedFiles(repository, input.path)).map(({ name }) => name);
  const modulesFirst = [...names.filter(isSourcePath), ...names.filter((name) => !isSourcePath(name))];
  return page(modulesFirst, input, { empty: "No file is tracked.", defaultLimit: 200 });
}

async function read(input: Input, { repository }: ToolContext): Promise<string> {
  const { startLine = 1, endLine } = input;
  const name = insidePath(required(input.path, "path"));
  const file = (await trackedFiles(repository, name)).find((it) => it.name === name);
  if (!file) throw new GateError(`"${name}" is a directory.`, 'The action "list" shows its files.');
  const text = decodeText(await readFile(file.path));
  if (text.includes("\0")) throw new GateError(`"${name}" is a binary file.`, "Read a text file.");
  // Masked whole, since a range could begin in the middle of a secret.
  const lines = maskFileText(text)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  const range = lines.slice(startLine - 1, endLine).map((line, at) => `${startLine + at}: ${line}`);
  return page(range, input, {
    empty: `That range is empty: ${name} has ${plural(lines.length, "line")}.`,
    defaultLimit: 200,
  });
}

async function explain(input: Input, { repository }: ToolContext): Promise<string> {
  const parts = [input.path && insidePath(input.path), input.symbol].filter(Boolean);
  const target = required(parts.join("#"), "symbol");
  const { why } = await import("#fitness-gate/orphans");
  // From the commit, since the working directory also holds files that are not tracked.
  const options = { cwd: repository.root, head: "HEAD", signal: repository.signal };
  const { status, message, path, referrers } = await why(target, options);
  const lines = [
    `${target}: ${status}. ${message}`,
    ...path.map((step) => `-> ${showPlace(step)}`),
    ...referrers.map((it) => `${it.target} <- ${showPlace(it)} (${it.kind})`),
  ];
  return page(lines, input, { empty: "", defaultLimit: 50 });
}

function showPlace({ file, line, symbol }: SourceLocation): string {
  return `${file}${line ? `:${line}` : ""}${symbol ? ` ${symbol}` : ""}`;
}
