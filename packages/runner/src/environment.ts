import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isInside, readIfPresent, realPath, type Repository } from "#core";
import { isShimDirectory } from "./version-managers.js";

/** Only the standard `LC_*` names. SSH forwards any `LC_*` variable, so people pass secrets in others. */
const INHERITED = /^(LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)|TZ)$/;

/** These decide which code runs, or where the gate looks for its results. */
const RESERVED =
  /^(NODE_(OPTIONS|PATH|V8_COVERAGE|REPL_.*)|PATH|HOME|TMPDIR|ENV|BASH_.*|SHELL(OPTS)?|(LD|DYLD|NPM_CONFIG|TS_NODE|TSX|ESBUILD|BUN|DENO|FITNESS_GATE)_.*)$/i;

/** Whether a variable is one that a scenario may never set. */
export function isReservedVariable(name: string): boolean {
  return RESERVED.test(name);
}

/** The caller's PATH, without what lies in the repository: the checkout has its own copy of that. */
export function searchPath(repository: Repository): string[] {
  const directories = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((directory) => isAbsolute(directory))
    .filter((directory) => ![directory, realPath(directory)].some((it) => isInside(repository.root, it)));
  const node = dirname(realpathSync(process.execPath));
  // A shim is slow to start, and may choose another Node outside the repository's folder.
  const shimmed = directories.some(isShimDirectory);
  return [...new Set([...(shimmed ? [node] : []), ...directories, node, "/usr/bin", "/bin"])];
}

/** Starts empty, so that no token, SSH agent socket or variable of a git hook is inherited. */
export function scrubbedEnvironment(root: string, scratch: string, path: string[]): Record<string, string> {
  return {
    ...variablesNamed(INHERITED),
    PATH: [join(root, "node_modules/.bin"), ...path].join(delimiter),
    HOME: join(scratch, "home"),
    TMPDIR: join(scratch, "tmp"),
    CI: "true",
    NO_COLOR: "1",
    HUSKY: "0",
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
    npm_config_fund: "false",
  };
}

const NPM_SETTING = /^((@[^:\s]+:)?registry|(https[-_])?proxy|noproxy|cafile|strict[-_]ssl)$/i;
const YARN_SETTING =
  /^(npmRegistryServer|https?Proxy|httpsCaFilePath|caFilePath|enableStrictSsl): *["']?(.*?)["']?\s*$/gm;
const NETWORK_VARIABLE =
  /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(COREPACK_NPM|YARN)_REGISTRY|COREPACK_INTEGRITY_KEYS|YARN_NPM_REGISTRY_SERVER)$/i;

export interface RegistrySettings {
  env: Record<string, string>;
  /** The text of an .npmrc for the temporary home directory. */
  npmrc: string;
  /** Likewise, of a .yarnrc.yml. */
  yarnrc: string;
  /** Certificate files that the settings name. */
  files: string[];
}

/** The user's registry and proxy settings, without any credentials. */
export async function registrySettings(): Promise<RegistrySettings> {
  const file = process.env.npm_config_userconfig ?? process.env.NPM_CONFIG_USERCONFIG;
  const text = (await readIfPresent(file ?? join(homedir(), ".npmrc")))?.toString() ?? "";
  const settings = [...text.matchAll(/^\s*([^=\s]+)\s*=\s*(.*?)\s*$/gm)]
    .filter(([, key]) => NPM_SETTING.test(key!))
    .map(([, key, value]) => [key!, withoutCredentials(value!)] as const);
  const yarnText = (await readIfPresent(join(homedir(), ".yarnrc.yml")))?.toString() ?? "";
  const yarnSettings = [...yarnText.matchAll(YARN_SETTING)].map(
    (it) => [it[1]!, withoutCredentials(it[2]!)] as const,
  );
  const variables = Object.entries(variablesNamed(/./))
    .filter(
      ([name]) => NETWORK_VARIABLE.test(name) || NPM_SETTING.test(/^npm_config_(.*)/i.exec(name)?.[1] ?? ""),
    )
    .map(([name, value]) => [name, withoutCredentials(value)] as const);
  return {
    env: Object.fromEntries(variables),
    npmrc: settings.map(([key, value]) => `${key}=${value}\n`).join(""),
    yarnrc: yarnSettings.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join(""),
    files: [...settings, ...yarnSettings, ...variables]
      .map(([, value]) => value)
      .filter((value) => isAbsolute(value)),
  };
}

function withoutCredentials(value: string): string {
  return value.replace(/^(["']?(?:[\w+.-]+:\/\/)?)[^/]+@/, "$1");
}

function variablesNamed(pattern: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value && pattern.test(name) ? [[name, value]] : [],
    ),
  );
}
