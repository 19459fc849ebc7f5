import { realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeText, isInside, isRegularFile } from "#core";
import type { Checkout, Copy } from "#runner";
import { readInside } from "../scenario/files.js";
import { PRELOAD } from "../scenario/launch.js";

/** Where a script that some process loaded comes from. */
export type Origin =
  | { kind: "tracked" | "built"; file: string }
  /** Neither committed nor built: seeded by the scenario, or written or changed while it ran. */
  | { kind: "scratch"; file: string }
  | { kind: "installed"; file?: undefined };

/** A checkout and the copy in which a scenario ran, seen as one tree. */
export class BuiltTree {
  private readonly origins = new Map<string, Origin>();

  constructor(
    readonly checkout: Checkout,
    readonly copy: Copy,
  ) {}

  /** The path from the repository's root, for a path or `file:` address inside either. */
  fileAt(address: string): string | undefined {
    const path = pathOf(address);
    const root = path && [this.copy.root, this.checkout.root].find((it) => isInside(it, path));
    return root && relative(root, path);
  }

  originOf(address: string): Origin {
    if (!this.origins.has(address)) this.origins.set(address, this.findOrigin(address));
    return this.origins.get(address)!;
  }

  private findOrigin(address: string): Origin {
    if (address.startsWith("data:")) return { kind: "scratch", file: "a data: address" };
    const given = pathOf(address);
    // Node's own scripts, and text that a program compiled under a name of its choice.
    if (given === undefined || dirname(given) === dirname(PRELOAD) || this.checkout.isInstalled(given))
      return { kind: "installed" };
    const path = given.includes("/node_modules/") ? realPathOr(given) : given;
    if (this.checkout.isInstalled(path)) return { kind: "installed" };
    const file = this.fileAt(path);
    if (file === undefined) return { kind: "scratch", file: path };
    if (this.checkout.submodules.some((it) => file.startsWith(`${it}/`))) return { kind: "installed" };
    const built = this.readBuilt(file);
    const left = readInside(this.copy.root, join(this.copy.root, file));
    if (built && left?.equals(built) === false) return { kind: "scratch", file };
    return { kind: this.isTracked(file) ? "tracked" : built ? "built" : "scratch", file };
  }

  isTracked(file: string): boolean {
    return isRegularFile(this.checkout.snapshot.files.get(file));
  }

  /** A file as the build left it, whatever the scenario did to its copy. */
  readBuilt(file: string): Buffer | undefined {
    return readInside(this.checkout.root, join(this.checkout.root, file));
  }

  readBuiltText(file: string): string | undefined {
    const bytes = this.readBuilt(file);
    return bytes && decodeText(bytes);
  }
}

export function pathOf(address: string): string | undefined {
  if (!address.startsWith("file:")) return isAbsolute(address) ? withoutVirtualFolder(address) : undefined;
  try {
    return withoutVirtualFolder(fileURLToPath(address));
  } catch {
    return undefined;
  }
}

/** Plug'n'Play gives a package with peer dependencies the path DIR/__virtual__/HASH/N/REST: REST, N levels above DIR. */
function withoutVirtualFolder(path: string): string {
  const [, directory, levels, rest] = /^(.*)\/__virtual__\/[^/]+\/(\d{1,3})\/(.*)$/s.exec(path) ?? [];
  return directory === undefined ? path : join(directory, "../".repeat(Number(levels)), rest!);
}

export function realPathOr(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
