import { changedFiles, listSome, SYMLINK, type FileChange, type Finding } from "#core";
import { judgeOf, type PatchTrees } from "#project";
import { createFinding } from "#signed-kernel-guard/rules";
import { followKernelImports, kernelOf, type KernelImports, type KernelLeak } from "./imports.js";

const FIX = "Have a person run `fitness-gate approve`.";

/** Finds where a patch changes what the kernel runs, without touching the kernel. */
export async function judgeLeaks(trees: PatchTrees, patterns: readonly string[]): Promise<Finding[]> {
  const kernel = await kernelOf(trees.after, patterns);
  const changes = changedFiles(trees.before.snapshot, trees.after.snapshot);
  const open = new Map(changes.filter(({ path }) => !kernel.covers(path)).map((it) => [it.path, it]));
  if (open.size === 0) return [];

  const now = await followKernelImports(trees.after, kernel);
  const steeredBy = [...open.values()].filter(steersImports).map(({ path }) => path);
  const hasJudge = (await judgeOf(trees.before)) !== undefined;
  const needsOld = hasJudge || steeredBy.length > 0 || [...open.values()].some(({ after }) => !after);
  const old = needsOld ? await followKernelImports(trees.before, kernel) : undefined;
  const edited = now.leaks.filter(({ file }) => open.has(file));
  const deleted = old?.leaks.filter(({ file }) => open.has(file) && !open.get(file)!.after) ?? [];
  const changed = new Set(changes.map(({ path }) => path));
  // Where the importer changed too, the import went with it, and that change is judged by itself.
  const missed = deleted.filter(({ file }) => old && hasUnchangedImporter(file, old, now, changed));
  const leaks = [...edited, ...missed];
  // A patch decides the roles of files, so it could pass a helper of the judge off as the code that is measured.
  const disguised = (old?.leaks ?? []).filter(
    ({ file, through }) =>
      trees.after.snapshot.files.has(file) &&
      now.isMeasured(file) &&
      !old!.isMeasured(file) &&
      !now.leaks.some((it) => it.file === file) &&
      !through.some((it) => changed.has(it)),
  );
  // An edit of a file that the kernel no longer imports is shown to nobody, so it explains no redirect.
  const seen = new Set([
    ...[...changed].filter((path) => !open.has(path)),
    ...[...leaks, ...disguised].map(({ file }) => file),
  ]);
  return [
    ...leaks.map((leak) => changedLeak(leak, open.get(leak.file)!)),
    ...disguised.map(disguisedLeak),
    ...(old && steeredBy.length > 0 ? redirected(old, now, seen, steeredBy) : []),
  ];
}

/** Manifests, tsconfig files and links decide which file a specifier stands for. */
function steersImports({ path, before, after }: FileChange): boolean {
  return /\.(jsonc?|ya?ml)$/.test(path) || [before, after].some((entry) => entry?.mode === SYMLINK);
}

function hasUnchangedImporter(
  file: string,
  old: KernelImports,
  now: KernelImports,
  changed: ReadonlySet<string>,
): boolean {
  return [...old.targets].some(
    ([importer, targets]) =>
      now.targets.has(importer) && !changed.has(importer) && [...targets.values()].flat().includes(file),
  );
}

function changedLeak({ file, through }: KernelLeak, { before, after }: FileChange): Finding {
  const verb = !before ? "adds" : after ? "changes" : "deletes";
  return createFinding("kernel-leak", {
    file,
    message: `The patch ${verb} a file that runs as the kernel: ${[...through, file].join(" -> ")}.`,
    fix: `${FIX} To close the leak, add the file to \`kernel\` or drop the import.`,
    evidence: { through, tool: "orphan-detector" },
  });
}

function disguisedLeak({ file, through }: KernelLeak): Finding {
  return createFinding("kernel-leak", {
    file,
    message: `The patch makes a helper of the evaluation count as the code that it measures: ${[...through, file].join(" -> ")}.`,
    fix: `${FIX} To keep it a helper, add the file to \`fitness.files\`.`,
    evidence: { through, tool: "orphan-detector" },
  });
}

/** Imports that lead elsewhere than before, though a person sees no change at either end. */
function redirected(
  old: KernelImports,
  now: KernelImports,
  seen: ReadonlySet<string>,
  steeredBy: string[],
): Finding[] {
  const show = (files: string[]): string => listSome([...new Set(files)]) || "nothing in the repository";
  return [...now.targets].flatMap(([file, targets]) =>
    [...targets].flatMap(([specifier, is]) => {
      const was = old.targets.get(file)?.get(specifier);
      if (!was) return [];
      const moved = [...was, ...is].filter((it) => was.includes(it) !== is.includes(it));
      if (moved.length === 0 || moved.some((it) => seen.has(it))) return [];
      return createFinding("kernel-leak", {
        file,
        message: `The kernel's import of "${specifier}" now leads to ${show(is)}, in place of ${show(was)}.`,
        fix: `${FIX} To close the leak, add the file that maps the specifier to \`kernel\`.`,
        evidence: { specifier, was, is, steeredBy, tool: "orphan-detector" },
      });
    }),
  );
}
