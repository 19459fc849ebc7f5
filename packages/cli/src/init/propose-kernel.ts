import { isSourcePath, roleOfPath } from "#source";
import { kernelMatcher } from "#signed-kernel-guard";
import { localGate, type Project } from "./project.js";
import type { Execution } from "./propose-commands.js";

/** Protected before they exist: adding one gives instructions, or runs code, as surely as editing one. */
export const GUARDED_AHEAD: readonly string[] = [
  "**/{AGENTS,CLAUDE,GEMINI}.md",
  "{.claude,.codex,.gemini,.cursor}/**",
  ".mcp.json",
  ".husky/**",
  ".github/workflows/**",
  "**/.npmrc",
];

const WHERE_PRESENT = [
  "prompts/**",
  "src/prompts/**",
  "src/kernel/**",
  "constitution.md",
  "SOUL.md",
  ".cursorrules",
  ".github/copilot-instructions.md",
  ".github/actions/**",
  "{.github/,docs/,}CODEOWNERS",
  ".gitlab-ci.yml",
  "{.,}lefthook.{yml,yaml}",
  ".lefthook/**",
  ".githooks/**",
  ".yarnrc.yml",
  ".pnpmfile.cjs",
];

const SYSTEM_PROMPT = /(^|\/)system[-_.]?(prompt|instructions?)\.(md|txt|ya?ml|json|[cm]?[jt]s)$/i;

export interface KernelProposal {
  kernel: string[];
  /** Those of its files that are source code and only look like a prompt, by their name. */
  prompts: string[];
  /** Patterns left out because they hold a symbolic link, which the kernel may not. */
  linked: string[];
}

export function proposeKernel(
  project: Project,
  execution: Execution,
  entries: readonly string[],
): KernelProposal {
  const { files, symlinks, manifest } = project;
  const always = kernelMatcher([]);
  const holdsAny = (pattern: string, paths: readonly string[]): boolean => {
    const matcher = kernelMatcher([pattern]);
    return paths.some((path) => matcher.covers(path) && !always.covers(path));
  };
  const present = WHERE_PRESENT.filter((pattern) => holdsAny(pattern, files));
  const prompts = files.filter((path) => SYSTEM_PROMPT.test(path) && roleOfPath(path) === "production");
  const section = manifest?.dependencies["fitness-gate"] ? "dependencies" : "devDependencies";
  const values = manifest ? ["package.json#/scripts", `package.json#/${section}/fitness-gate`] : [];
  const covered = kernelMatcher(present);
  const single = [
    ...prompts,
    ...files.filter((path) => path === localGate(project)),
    ...namedScripts(project, execution, entries),
  ].filter((path) => !covered.covers(path));
  const patterns = [...present, ...single, ...GUARDED_AHEAD];
  const linked = patterns.filter((pattern) => holdsAny(pattern, symlinks));
  // What such a pattern holds besides the link is still protected, file by file.
  const besideLinks = files.filter((path) => linked.some((pattern) => holdsAny(pattern, [path])));
  const kernel = [...new Set([...patterns.filter((it) => !linked.includes(it)), ...besideLinks, ...values])];
  return { kernel, prompts: prompts.filter((path) => isSourcePath(path) && kernel.includes(path)), linked };
}

/** Files that the policy's commands run, through any package scripts. Editing one would change the judge. */
function namedScripts(
  { files, manifest }: Project,
  execution: Execution,
  entries: readonly string[],
): string[] {
  const { install, build, test, commands = {} } = execution;
  const scripts = new Map(Object.entries(manifest?.scripts ?? {}));
  const lines = new Set(
    [install, build, test, ...Object.values(commands)].filter((it) => typeof it === "string"),
  );
  if (install) for (const name of ["install", "prepare"]) lines.add(`npm run ${name}`);
  const named = new Set<string>();
  for (const line of lines) {
    const words = line.split(/[\s;&|()'"=]+/).map((word) => word.replace(/^\.\//, ""));
    const runsScripts = words.some((word) => /^(p?npm|yarn|bun|npm-run-all|run-[sp])$/.test(word));
    for (const word of words) {
      if (files.includes(word)) named.add(word);
      for (const name of runsScripts ? [`pre${word}`, word, `post${word}`] : [])
        lines.add(scripts.get(name) ?? "");
    }
  }
  // The product's own source and its tests are what an agent is there to edit.
  const isTool = (path: string): boolean =>
    isSourcePath(path)
      ? !path.startsWith("src/") && roleOfPath(path) !== "test"
      : /\.(sh|bash|py)$|^[^.]+$/.test(path);
  return [...named].filter((path) => isTool(path) && !entries.includes(path));
}
