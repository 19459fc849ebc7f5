import { basename } from "node:path";
import { loadFunctionReader, type NameUse } from "#source";
import { failedScenarios, observe, type Observed } from "../evidence.js";
import type { Measurement } from "../measure.js";
import type { Sources } from "../sources.js";

/** The code nearest to a function that did run. */
export interface Caller {
  file: string;
  line: number;
  /** Absent for the top level of a file. */
  symbol?: string;
  scenario: string;
}

/** A function, a top-level variable such as a table of handlers, or with the symbol "" a file's top level. */
type Link = Pick<Observed, "file" | "symbol"> & Partial<Observed>;

/** A hint must stay cheap, however common a name is. */
const MOST_STEPS = 40;

/** Follows mentions of a function's name outwards. Names alone will do: the answer is a hint, and decides nothing. */
export class CallerFinder {
  private readonly uses = new Map<string, NameUse[]>();
  private readonly observed = new Map<string, Observed[]>();
  private texts: Promise<Map<string, string>> | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly files: readonly string[],
    private readonly measurement: Measurement,
  ) {}

  async nearestTo(fn: Observed): Promise<Caller | undefined> {
    const failed = failedScenarios(this.measurement);
    const queue: Link[] = [fn];
    const seen = new Set<string>();
    let topLevel: Caller | undefined;
    for (let at = 0; at < Math.min(queue.length, MOST_STEPS); at++) {
      for await (const link of this.leadingTo(queue[at]!)) {
        const { file, symbol, line = 1, ranBy: [ranIn] = [] } = link;
        if (ranIn !== undefined) return { file, line, ...(symbol && { symbol }), scenario: ranIn };
        const scenario = this.measurement.files.get(file)?.loadedBy.find((name) => !failed.has(name));
        if (link.naming === undefined && scenario !== undefined) topLevel ??= { file, line, scenario };
        const key = `${link.start ?? symbol} ${file}`;
        if (!seen.has(key)) queue.push(link);
        seen.add(key);
      }
    }
    return topLevel;
  }

  /** The functions and variables that mention a link, then what surrounds it. */
  private async *leadingTo(link: Link): AsyncGenerator<Link> {
    if (link.naming === undefined || link.naming === "bound") {
      for await (const [file, { offset, variable = "" }] of this.mentionsOf(link)) {
        const user = (await this.functionsIn(file)).findLast(
          ({ start, end }) => start <= offset && offset < end,
        );
        yield user ?? { file, symbol: variable };
      }
    }
    if (link.naming === undefined) return;
    const parent = (await this.functionsIn(link.file)).find(({ start }) => start === link.parent);
    if (parent || link.naming !== "bound") yield parent ?? { file: link.file, symbol: "" };
  }

  /** Its own name first, then its owner's, as for a handler that only a computed key selects. */
  private async *mentionsOf({ file: home, symbol }: Link): AsyncGenerator<[file: string, NameUse]> {
    const names = symbol.split(".").filter((name) => !["", "constructor", "default"].includes(name));
    const stem = basename(home).replace(/\.[^.]+$/, "");
    const [reader, texts] = await Promise.all([
      loadFunctionReader(),
      (this.texts ??= this.sources.textsOf(this.files)),
    ]);
    for (const name of names.toReversed()) {
      const related = [...texts].filter(
        ([file, text]) =>
          file === home || (text.includes(name) && (text.includes(stem) || text.includes(names[0]!))),
      );
      for (const [file, text] of related.slice(0, MOST_STEPS)) {
        const key = `${name} ${file}`;
        if (!this.uses.has(key)) this.uses.set(key, reader.findUses(file, text, name));
        for (const use of this.uses.get(key)!) yield [file, use];
      }
    }
  }

  private async functionsIn(file: string): Promise<Observed[]> {
    if (!this.observed.has(file))
      this.observed.set(file, await observe(this.sources, [file], this.measurement));
    return this.observed.get(file)!;
  }
}
