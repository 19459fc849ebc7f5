import { existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isInside, PACKAGE_MANAGERS, realPath, type Repository } from "#core";

/** Only the parts of /etc that programs need. Root could read the machine's secrets in the rest. */
export const SYSTEM_PATHS = `
  /usr /bin /sbin /lib /lib32 /lib64 /nix/store
  /etc/alternatives /etc/ld.so.cache /etc/passwd /etc/group /etc/localtime /etc/os-release /etc/fonts
  /etc/hosts /etc/resolv.conf /etc/nsswitch.conf /etc/services /etc/protocols
  /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/ca-trust /etc/pki/tls/certs
`
  .trim()
  .split(/\s+/);

export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** What confined code must never see, even where it lies inside a system directory. */
export function privatePaths(repository: Repository): string[] {
  const paths = [homedir(), repository.root, repository.commonDir].flatMap((path) => realPathOf(path) ?? []);
  return paths.filter((path) => path !== "/");
}

/** The outermost node_modules around a path: a package needs the dependencies that are installed beside it. */
export function enclosingModules(path: string): string | undefined {
  return /^.*?\/node_modules(?=\/|$)/.exec(path)?.[0];
}

export interface ToolSources {
  /** The directories of PATH. */
  path: readonly string[];
  /** Commands from the policy, which a person signed. */
  trusted: readonly string[];
  /** Scripts from the judged tree. They can ask for installed packages and for Node, and nothing else. */
  untrusted: readonly string[];
}

/** What the tools on PATH, and the absolute paths that commands name, need to be readable. */
export function toolPaths(repository: Repository, { path, trusted, untrusted }: ToolSources): string[] {
  const secret = [...privatePaths(repository), realPath(tmpdir()), "/tmp", "/run", "/var", "/etc"];
  const isSafe = (candidate: string): boolean => {
    const real = realPathOf(candidate);
    if (real === undefined || /^\/(dev|proc|sys)(\/|$)/.test(real)) return false;
    if (isInside(repository.root, real) && enclosingModules(real) === undefined) return false;
    return !secret.some((it) => isInside(real, it)) && !isInside(repository.commonDir, real);
  };
  const isTool = (real: string | undefined): boolean => /\/node_modules(\/|$)|\/bin\/node$/.test(real ?? "");
  const named = [
    ...trusted.flatMap(absolutePathsIn),
    ...untrusted.flatMap(absolutePathsIn).filter((it) => isTool(realPathOf(it))),
  ];
  const names = ["node", "deno", "git", "corepack", ...PACKAGE_MANAGERS.map(({ name }) => name)];
  const programs = path.flatMap((directory) => names.map((name) => join(directory, name)));
  const wanted = [...path, ...named, ...programs]
    .flatMap((it) => (existsSync(it) ? [it, realPathOf(it)!] : []))
    .flatMap((it) => [it, ...supportingPaths(it, named.includes(it))]);
  return [...new Set(wanted)].filter(isSafe);
}

/** The nearby directories that a program loads from, such as `lib` beside `bin`. */
function supportingPaths(path: string, isNamed: boolean): string[] {
  const modules = enclosingModules(path);
  if (modules !== undefined) return [modules];
  const bin = [path, dirname(path)].find((it) => basename(it) === "bin");
  // `share` under a home directory holds the user's own data.
  const shared = isInside(realPath(homedir()), realPath(path)) ? [] : ["share"];
  const prefix = bin ? ["bin", "lib", "libexec", "include", ...shared].map((it) => join(bin, "..", it)) : [];
  for (let at = path; isNamed && at !== dirname(at); at = dirname(at)) {
    if (existsSync(join(at, "package.json"))) return [...prefix, at];
  }
  return prefix;
}

/** This searches the text, since it may be JSON or JavaScript as well as shell. */
function absolutePathsIn(text: string): string[] {
  // The target of a redirect is left out, since mounting it read-only would make the command fail.
  const found = text.matchAll(
    /(?<!>\s*)(?:"(\/[^"]+)"|'(\/[^']+)')|(?<!>\s*["']?)(?<=^|[\s="':(]|file:\/\/)(\/[^\s"'`;&|<>():,]+)/g,
  );
  return [...found].flatMap(([, double, single, bare]) => {
    const quoted = double ?? single;
    return quoted === undefined ? [resolve(bare!)] : [resolve(quoted), ...absolutePathsIn(quoted)];
  });
}
