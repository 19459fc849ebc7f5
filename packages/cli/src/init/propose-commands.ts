import { shellWord } from "#core";
import type { Manifest, Project } from "./project.js";

export interface Execution {
  install?: string;
  build?: string;
  commands?: Record<string, string | { library: string }>;
  test?: string;
}

const MANAGERS = [
  { name: "pnpm", lockfiles: ["pnpm-lock.yaml"], install: "pnpm install --frozen-lockfile" },
  { name: "yarn", lockfiles: ["yarn.lock"], install: "yarn install --frozen-lockfile" },
  { name: "bun", lockfiles: ["bun.lock", "bun.lockb"], install: "bun install --frozen-lockfile" },
  { name: "npm", lockfiles: ["package-lock.json", "npm-shrinkwrap.json"], install: "npm ci" },
];

/** How the project installs, builds, starts and tests, as its package.json and lockfile tell. */
export function proposeExecution({ manifest, files }: Project): Execution {
  if (!manifest) return {};
  const locked = MANAGERS.filter(({ lockfiles }) => lockfiles.some((name) => files.includes(name)));
  const manager = locked.find(({ name }) => manifest.packageManager?.startsWith(`${name}@`)) ?? locked[0];
  const run = (script: string): string => `${manager?.name ?? "npm"} run ${script}`;
  const { build, test = "" } = manifest.scripts;
  const hasDependencies = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).length > 0;
  const commands = proposeCommands(manifest);
  return {
    install: manager?.install ?? (hasDependencies ? "npm install" : undefined),
    build: build ? run("build") : undefined,
    commands: Object.keys(commands).length > 0 ? commands : undefined,
    test: test === "" || test.includes("no test specified") ? undefined : run("test"),
  };
}

function proposeCommands({
  name,
  bin,
  scripts,
  main,
  exports,
}: Manifest): NonNullable<Execution["commands"]> {
  const bins = typeof bin === "string" ? [["cli", bin] as const] : Object.entries(bin ?? {});
  // Two names for one file are one command.
  const programs = bins.filter(([, path], at) => bins.findIndex(([, other]) => other === path) === at);
  const start = (path: string): string => `node ${shellWord(path.replace(/^\.\//, ""))}`;
  if (programs.length === 1) return { cli: start(programs[0]![1]) };
  if (programs.length > 1) return Object.fromEntries(programs.map(([name, path]) => [name, start(path)]));
  if (scripts.start) return { cli: "npm start --silent --" };
  // A package can import itself by name only through `exports`.
  const library = exports && name ? name : main?.replace(/^(\.\/)?/, "./");
  return library ? { library: { library } } : {};
}
