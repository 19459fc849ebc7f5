import type { Finding } from "#core";
import type { EntryPoint, MissingEntry } from "#project";
import type { Doubt } from "../doubts/doubt.js";
import type { Module } from "../program/module.js";
import { createFinding } from "../rules.js";

export interface OrphanResult {
  findings: Finding[];
  entries: EntryPoint[];
  /** What could not be seen in a package or a folder, holes first. For a patch: those that it brings or meets. */
  doubts: Doubt[];
  /** The production files: those that were judged. */
  files: string[];
  /** Those of them that no entry point loads. */
  unreached: string[];
  /** For a patch: the production files of base. */
  baseFiles?: string[];
  /** For a patch: the orphans that it did not cause, and that a waiver covers. */
  standing: Finding[];
}

export function unparsedFindings(modules: readonly Module[], severity: Finding["severity"]): Finding[] {
  return modules.flatMap(({ path, facts: { problem } }) =>
    problem
      ? createFinding("unparsed-source", {
          file: path,
          line: problem.line,
          severity,
          message: `The file cannot be parsed: ${problem.message} All that it imports counts as used.`,
          fix: "Correct the syntax at that line.",
        })
      : [],
  );
}

export function unjudgedPackageFinding(file: string, severity: Finding["severity"]): Finding {
  return createFinding("package-not-judged", {
    file,
    severity,
    message: "No entry point of this package was found, so its source is not judged.",
    fix: 'Give it a "bin", "main", "exports" or start script, or list "entries" in the policy.',
  });
}

export function missingEntryFinding({ file, target }: MissingEntry): Finding {
  return createFinding("entry-not-found", {
    file,
    message: `No source file was found for the bin ${target}, so what only it reaches is reported as an orphan.`,
    fix: 'Set "outDir" and "rootDir" in a tsconfig, or list "entries" in the policy.',
  });
}
