// Package managers keep things in the home directory that later commands need: corepack and pnpm the pinned
// version of the manager, Yarn's Plug'n'Play and Deno every package. A checkout has one directory for these, which
// starts with what the user has already downloaded.
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { realPath, type Repository } from "#core";
import type { ToolAccess } from "./version-managers.js";

/** Makes `directory` the home of the package managers. */
export function packageManagerAccess(directory: string): Omit<ToolAccess, "home"> {
  const { COREPACK_HOME, PNPM_HOME, XDG_CACHE_HOME, XDG_DATA_HOME } = process.env;
  const usersCorepack = COREPACK_HOME ?? join(XDG_CACHE_HOME ?? join(homedir(), ".cache"), "node/corepack");
  const data = XDG_DATA_HOME ?? join(homedir(), process.platform === "darwin" ? "Library" : ".local/share");
  const [corepack, pnpm] = [join(directory, "corepack"), join(directory, "pnpm")];
  mkdirSync(corepack, { recursive: true });
  // The versions that corepack uses for a project that pins none.
  const defaults = "lastKnownGood.json";
  if (existsSync(join(usersCorepack, defaults)))
    copyFileSync(join(usersCorepack, defaults), join(corepack, defaults));
  return {
    readable: [
      ...linkVersions(join(usersCorepack, "v1"), join(corepack, "v1")),
      ...linkVersions(join(PNPM_HOME ?? join(data, "pnpm"), ".tools"), join(pnpm, ".tools")),
    ],
    env: {
      COREPACK_HOME: corepack,
      COREPACK_DEFAULT_TO_LATEST: "0",
      COREPACK_ENABLE_AUTO_PIN: "0",
      COREPACK_ENABLE_DOWNLOAD_PROMPT: "0",
      DENO_DIR: join(directory, "deno"),
      DENO_NO_UPDATE_CHECK: "1",
      PNPM_HOME: pnpm,
      // pnpm would take reused packages for outdated ones, and install before each script.
      pnpm_config_verify_deps_before_run: "false",
      YARN_GLOBAL_FOLDER: join(directory, "yarn"),
    },
  };
}

/** Links each NAME/VERSION, so that an install can still add others. Returns the directories that are linked to. */
function linkVersions(from: string, to: string): string[] {
  return foldersIn(from).flatMap((name) => {
    mkdirSync(join(to, name), { recursive: true });
    const versions = realPath(join(from, name));
    for (const version of foldersIn(versions)) symlinkSync(join(versions, version), join(to, name, version));
    return versions;
  });
}

function foldersIn(directory: string): string[] {
  if (!existsSync(directory)) return [];
  return readdirSync(directory, { withFileTypes: true }).flatMap((it) => (it.isDirectory() ? it.name : []));
}

/** The resolver that Yarn wrote, if the working tree, or the clone of a linked one, is installed with Plug'n'Play. */
export function findPnpFile({ root, commonDir, bare }: Repository): string | undefined {
  const roots = bare ? [] : [root, ...(basename(commonDir) === ".git" ? [dirname(commonDir)] : [])];
  return roots.map((it) => join(it, ".pnp.cjs")).find((it) => existsSync(it));
}

/** Copies the packages that a resolver names from Yarn's cache, so that an install fetches only what is new. */
export function seedYarnCache(pnpFile: string, directory: string): void {
  const global = process.env.YARN_GLOBAL_FOLDER ?? defaultYarnFolder();
  // An archive is NAME-HASH-SUFFIX.zip, and its suffix differs between a project's cache and the global one.
  const stemOf = (name: string): string => name.replace(/-\w+\.zip$/, "");
  const archives = readFileSync(pnpFile, "utf8").matchAll(/"packageLocation": "[^"]*\/([^/"]+\.zip)\//g);
  const wanted = new Set([...archives].map(([, name]) => stemOf(name!)));
  const [from, to] = [resolve(global, "cache"), join(directory, "yarn/cache")];
  mkdirSync(to, { recursive: true });
  for (const name of existsSync(from) ? readdirSync(from) : [])
    if (wanted.has(stemOf(name))) copyFileSync(join(from, name), join(to, name), constants.COPYFILE_FICLONE);
}

function defaultYarnFolder(): string {
  const data = process.env.XDG_DATA_HOME;
  return data ? join(data, "yarn/berry") : join(homedir(), ".yarn/berry");
}
