import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Command, Ending } from "./execute.js";
import { mirror, removeTree } from "./mirror.js";
import { linkModules } from "./modules.js";
import { realPathOf } from "./mounts.js";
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
    return { copy: { ...place, run }, restore: restorer(original, place.root, packages) };
  };
  return async (use) => {
    const lent = idle.pop() ?? make();
    lent.restore();
    clearScratch(lent.copy);
    try {
      return await use(lent.copy);
    } finally {
      idle.push(lent);
    }
  };
}

function restorer(original: string, root: string, all: string[]): () => void {
  // The build may have put a link in a package's place, and nothing is removed or written through one.
  const packages = all.filter((it) => realPathOf(join(original, it)) === join(original, it));
  const farms = packages.map((directory) => join(root, directory, "node_modules"));
  const restoreFiles = mirror(original, root, farms);
  let linked: string | undefined;
  return () => {
    restoreFiles();
    if (farms.map(stampOf).join() === linked) return;
    for (const farm of farms) removeTree(farm);
    linkModules(original, root, packages);
    linked = farms.map(stampOf).join();
  };
}

/** A link cannot be edited, so a tree of links is unchanged while its directories are. */
function stampOf(path: string): string {
  const status = lstatSync(path, { bigint: true, throwIfNoEntry: false });
  if (!status) return "absent";
  // Its permissions may be gone, and then it has changed in any case.
  const isOpen = status.isDirectory() && (status.mode & 0o700n) === 0o700n;
  const inner = isOpen ? readdirSync(path, { withFileTypes: true }).filter((it) => it.isDirectory()) : [];
  return [status.ino, status.ctimeNs, ...inner.map(({ name }) => stampOf(join(path, name)))].join(" ");
}
