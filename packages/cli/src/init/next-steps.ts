import { relative } from "node:path";
import { simpleGit } from "simple-git";
import { GATE_DIRECTORY, isInside, printable, shellWord, type Repository } from "#core";
import { LOCKFILES } from "#runner";
import type { Owner } from "./owner.js";
import type { Change } from "./plan.js";

/** The commands that commit what `init` wrote, under the owner's signature. */
export async function nextSteps(
  repository: Repository,
  changes: readonly Change[],
  owner: Owner,
): Promise<string[]> {
  const { root, commonDir } = repository;
  const written = changes
    .flatMap(({ path }) =>
      path && isInside(root, path) && !isInside(commonDir, path) ? relative(root, path) : [],
    )
    .map((path) => (path.startsWith(`${GATE_DIRECTORY}/`) ? GATE_DIRECTORY : path));
  if (written.length === 0) return [];
  const paths = new Set([...written, ...(await editedManifests(repository))]);
  return [
    "Read the policy, then commit it under your signature:",
    `  git add ${[...paths].map(shellWord).join(" ")}`,
    `  git -c gpg.format=ssh -c user.signingkey=${shellWord(owner.signingKey)} commit -S -m "Put the repository under fitness-gate"`,
    "`fitness-gate doctor` then says what is still open.",
  ].map(printable);
}

/** Installing the gate edited these. Its version there is kernel, so they belong in the signed commit. */
async function editedManifests({ root, gitPath, signal }: Repository): Promise<string[]> {
  const git = simpleGit({
    baseDir: root,
    binary: gitPath,
    abort: signal,
    unsafe: { allowUnsafeCustomBinary: true },
  });
  const { files } = await git.status(["--", "package.json", ...LOCKFILES, "*fitness-gate-*.tgz"]);
  return files.map(({ path }) => path);
}
