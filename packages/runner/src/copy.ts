import { join } from "node:path";
import type { Command, Ending } from "./execute.js";
import { mirror } from "./mirror.js";
import { linkModules } from "./modules.js";
import { clearScratch, runAt, type Place, type Site } from "./site.js";

/** A private copy of a built checkout, so that one command cannot see what another wrote. */
export interface Copy extends Place {
  run(command: Command): Promise<Ending>;
}

export type Lender = <T>(use: (copy: Copy) => Promise<T>) => Promise<T>;

/** Lends copies of `original`. Restoring a used one costs far less than making another. */
export function lendCopies(site: Site, original: string, packages: string[], directory: string): Lender {
  const idle: { copy: Copy; restore: () => void }[] = [];
  let made = 0;
  const make = (): (typeof idle)[number] => {
    // Short names: tools put Unix sockets in TMPDIR, and those paths may hold about 100 bytes.
    const home = join(directory, String(++made));
    const place = { root: join(home, "repo"), scratch: join(home, "s") };
    // A build may have written the original's path into its output.
    const run: Copy["run"] = (command) =>
      runAt(site, place, { ...command, readable: [original, ...(command.readable ?? [])] });
    return { copy: { ...place, run }, restore: mirror(original, place.root) };
  };
  return async (use) => {
    const lent = idle.pop() ?? make();
    lent.restore();
    linkModules(original, lent.copy.root, packages);
    clearScratch(lent.copy);
    try {
      return await use(lent.copy);
    } finally {
      idle.push(lent);
    }
  };
}
