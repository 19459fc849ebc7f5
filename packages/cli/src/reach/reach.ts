import { resolve } from "node:path";
import { groupBy, plural, printable, printableLines } from "#core";
import { reachTable, type FunctionReach, type ReachTable } from "#reachability";
import { describeConfinement } from "#runner";
import { EXIT, type Call, type Outcome } from "../command.js";
import { paint } from "../style.js";
import { openSubject } from "./subject.js";

interface Args {
  head?: string;
  all?: boolean;
  html?: string;
  lcov?: string;
  cache: boolean;
}

export async function reach({ args, cwd, signal, progress }: Call<Args>): Promise<Outcome> {
  const { repository, commit, ...subject } = await openSubject(cwd, args.head, signal, args.cache);
  const reports = { html: args.html && resolve(cwd, args.html), lcov: args.lcov && resolve(cwd, args.lcov) };
  const table = await reachTable(repository, commit, {
    ...subject,
    reports,
    onProgress: progress,
  });
  const written = Object.values(reports).flatMap((path) => (path ? [`Wrote ${printable(path)}`] : []));
  return {
    status: table.scenarios.some(({ status }) => status === "failed") ? EXIT.reject : EXIT.approve,
    json: table,
    text: () => [...render(table, args.all ?? false), ...written].join("\n"),
  };
}

function render({ functions, scenarios, confinement }: ReachTable, all: boolean): string[] {
  const byFile = groupBy(functions, ({ file }) => file);
  const ran = functions.filter((fn) => fn.ran).length;
  const headline = `${ran} of ${plural(functions.length, "function")} ran in ${plural(scenarios.length, "scenario")}`;
  return [
    `${paint("bold", headline)}, ${printable(describeConfinement(confinement))}`,
    ...scenarios.flatMap(scenarioLines),
    "",
    ...[...byFile].flatMap(([file, own]) => fileLines(file, own, all)),
  ];
}

function scenarioLines({
  name,
  status,
  problem,
  output,
  ignored,
}: ReachTable["scenarios"][number]): string[] {
  const word = paint(
    ({ passed: "green", flaky: "yellow", failed: "red" } as const)[status],
    status.padEnd(6),
  );
  return [
    `  ${word}  ${printable(problem ? `${name} ${problem}` : name)}`,
    ...(output ? printableLines(output) : []).map((line) => paint("dim", `    | ${line.slice(0, 300)}`)),
    ...ignored.map((reason) => `    Not counted: ${printable(reason)}`),
  ];
}

function fileLines(file: string, functions: readonly FunctionReach[], all: boolean): string[] {
  const ran = functions.filter((fn) => fn.ran).length;
  const rows = functions
    .filter((fn) => all || !fn.ran)
    .map(({ line, symbol, ran, scenarios }) => {
      const place = `${String(line).padStart(5)}  ${printable(symbol)}`;
      if (!ran) return `  ${paint("red", "never ran")} ${place}`;
      return `  ${paint("green", "ran      ")} ${place}  ${paint("dim", printable(scenarios.join(", ")))}`;
    });
  return [`${paint("cyan", printable(file))}  ${ran} of ${functions.length} ran`, ...rows];
}
