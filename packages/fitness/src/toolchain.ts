// What the evaluation runs that no signature covers, since an install or a build puts it there.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, type Dirent } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { isInside, isSourcePath, realPath, unique } from "#core";
import type { Checkout } from "#runner";

/** The evaluation, as one tree holds it. */
export interface Judge {
  /** Its files, with the helpers and the data that they use. */
  files: readonly string[];
  /** What those files import. */
  specifiers: readonly string[];
  /** The command, and the package scripts that it runs. */
  lines: readonly string[];
  /** Whether the policy names a path as the evaluation's. */
  covers: (path: string) => boolean;
}

/** A digest for each program, package and generated file, by its path in the checkout. */
export type Toolchain = Readonly<Record<string, string>>;

/** @param home The repository, whose installed packages a checkout may link to. */
export function readToolchain({ root, snapshot }: Checkout, judge: Judge, home: string): Toolchain {
  const folders = unique([".", ...judge.files.flatMap(foldersAbove)]).map((it) =>
    posix.join(it, "node_modules"),
  );
  const packages = unique(judge.specifiers.flatMap((it) => /^(@[^/]+\/)?[^./#:][^/:]*/.exec(it)?.[0] ?? []));
  const installed = folders.flatMap((folder) => [
    // `require` prefers a file to a folder of the same name.
    ...packages.flatMap((name) => ["", ".js", ".json", ".node"].map((it) => `${folder}/${name}${it}`)),
    ...programsUsed(root, `${folder}/.bin`, judge),
  ]);
  const stems = judge.files.filter(isSourcePath).map(stemOf);
  const isCompiled = (path: string): boolean =>
    /\.[cm]?js$/.test(path) && stems.some((it) => it.includes("/") && stemOf(path).endsWith(`/${it}`));
  const generated = listFiles(root).filter(
    (it) => !snapshot.files.has(it) && (judge.covers(it) || isCompiled(it)),
  );

  const digests = new Map<string, string>();
  const digestOf = (path: string): string => {
    const real = realPath(join(root, path));
    // A workspace of the tree is code that is measured, so only its being one counts.
    if (isInside(root, real) && !relative(root, real).includes("node_modules/"))
      return generated.includes(path) ? digestFiles(real, [root, home]) : "the tree's own";
    // The patch chooses where a link leads, and the rest of this machine is not read for it.
    if (!isInside(root, real) && !real.includes("/node_modules/")) return real;
    const owner = /^.*\/node_modules\/(@[^/]+\/)?[^./][^/]*/.exec(real)?.[0] ?? real;
    if (!digests.has(owner)) digests.set(owner, digestFiles(owner, [root, home]));
    return `${digests.get(owner)} ${relative(owner, real)}`;
  };
  const paths = [...installed, ...generated].filter((it) => existsSync(join(root, it))).sort();
  return Object.fromEntries(paths.map((path) => [path, digestOf(path)]));
}

export function differences(base: Toolchain, head: Toolchain): string[] {
  return Object.keys({ ...base, ...head }).filter((path) => base[path] !== head[path]);
}

/** These come first on PATH. So those that hide one of the system's count, as well as those that the judge names. */
function programsUsed(root: string, folder: string, { files, lines }: Judge): string[] {
  const names = entriesOf(join(root, folder)).map(({ name }) => name);
  if (names.length === 0) return [];
  const scripts = files.filter(
    (it) => (isSourcePath(it) || it.endsWith(".sh")) && existsSync(join(root, it)),
  );
  const named = new Set([
    "node",
    ...lines.flatMap((line) => line.match(/[\w.-]+/g) ?? []),
    // In JavaScript, a program's name starts a string or ends a path.
    ...scripts.flatMap(
      (it) =>
        readFileSync(join(root, it), "utf8").match(
          it.endsWith(".sh") ? /[\w.-]+/g : /(?<=["'`]|\.bin\/|npx )[\w.-]+(?=[\s"'`])/g,
        ) ?? [],
    ),
  ]);
  const hides = (name: string): boolean => ["/usr/bin", "/bin"].some((it) => existsSync(join(it, name)));
  return names.filter((name) => named.has(name) || hides(name)).map((name) => `${folder}/${name}`);
}

/** Of a file, or of a package without its own dependencies. */
function digestFiles(path: string, places: readonly string[]): string {
  const hash = createHash("sha256");
  for (const file of statSync(path).isDirectory() ? listFiles(path).sort() : [""]) {
    // Reading a named pipe would never end.
    if (!statSync(join(path, file), { throwIfNoEntry: false })?.isFile()) continue;
    // pnpm's launchers and some compilers write down where they were made.
    const text = places.reduce(
      (rest, it) => rest.replaceAll(it, ""),
      readFileSync(join(path, file), "latin1"),
    );
    hash.update(`${file}\0${text.length}\0`).update(text, "latin1");
  }
  return hash.digest("hex");
}

function listFiles(root: string, folder = ""): string[] {
  return entriesOf(join(root, folder)).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.name === "node_modules" || entry.name === ".git") return [];
    return entry.isDirectory() ? listFiles(root, path) : path;
  });
}

function entriesOf(folder: string): Dirent[] {
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  return isFolder ? readdirSync(folder, { withFileTypes: true }) : [];
}

/** Nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [folder, ...foldersAbove(folder)];
}

const stemOf = (path: string): string => path.replace(/\.[^./]+$/, "");
