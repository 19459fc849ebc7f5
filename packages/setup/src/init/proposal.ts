import type { PackageJson } from "#core";
import type { RoleOf } from "#project";

/** What a first policy is proposed from. Paths are from the repository's root. */
export interface ProjectFacts {
  branch: string;
  /** The working tree's regular files, without the ignored ones. */
  files: string[];
  symlinks: string[];
  /** The main package, and its folder: "" for the root. */
  packageJson: PackageJson | undefined;
  folder: string;
  workspaces: ProjectPackage[];
  /** Yarn resolves the packages, and there is no node_modules. */
  plugAndPlay: boolean;
  /** The files of the inferred entry points. */
  entries: string[];
  /** What follows `#!` in each of those that has such a line. */
  shebangs: ReadonlyMap<string, string>;
  /** The names of the tasks in the root's deno.json, if there is one. */
  denoTasks: string[] | undefined;
  roleOf: RoleOf;
  /** The product's prompts, each with the number of files that it imports, at any depth. */
  prompts: ReadonlyMap<string, number>;
}

export interface ProjectPackage {
  folder: string;
  packageJson: PackageJson;
}

/** How the project is installed, built, started and tested, under the policy's own keys. */
export interface ProposedCommands {
  install?: string;
  build?: string;
  commands?: Record<string, string | { library: string; run?: string }>;
  test?: string;
}

export interface ProposedPolicy extends ProposedCommands {
  version: 1;
  branch: string;
  kernel: string[];
  entries?: string[];
  scenarios: { demand: "measured" };
  runner?: { mounts?: string[]; reuseModules?: boolean };
}

export interface Proposal {
  policy: ProposedPolicy;
  notices: string[];
}
