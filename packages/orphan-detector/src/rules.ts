import { findingFactory, type Rule } from "#core";

export const RULES = {
  orphan: {
    check: "orphans",
    severity: "reject",
    summary: "No production entry point reaches this code.",
    reason:
      "Such code can pass its unit tests and still never run. A use by a test, a re-export, a type or other dead code does not count. A patch is refused for the orphans that it adds, and for code whose last caller it removes. A helper that is named for tests, such as `resetForTests`, is only a note. So is code that may be used from a place that the gate cannot see, such as a generated file that is not committed. If the patch itself adds that place, it needs review.",
    fix: "Call or register it from code that production runs, or delete it. For staged work, a person can sign a waiver.",
  },
  "orphan-grown": {
    check: "orphans",
    severity: "note",
    summary: "The patch adds to code that was already an orphan.",
    reason: "Old debt never blocks, but work on code that nothing reaches has no effect.",
    fix: "Wire the code, if the change is meant to take effect.",
  },
  "public-api-only": {
    check: "orphans",
    severity: "review",
    summary: "Only a package's published exports reach this code; the application does not.",
    reason:
      "In a repository that is both an application and a library, an export from the index hides unwired code. It needs review when a patch adds it, and is a note otherwise.",
    fix: "Use it from the application. If it is meant for the library's users alone, have a person approve it, or list the index under `entries`.",
  },
  "entry-added": {
    check: "orphans",
    severity: "review",
    summary: "The patch adds an inferred entry point.",
    reason:
      "Whatever an entry point reaches counts as live, so a patch could wire its code by declaring one. A component such as a `.vue` file that nothing imports counts as one. A new route or page in a folder that the framework already serves is not reported.",
    fix: "Have a person approve it, or wire the code from an existing entry point. With `entries` in the policy nothing is inferred.",
  },
  "moved-to-exempt-path": {
    check: "orphans",
    severity: "review",
    summary: "Production source moves to a path that is not judged.",
    reason:
      "Tests, scripts, examples and generated folders are never orphans, so moving code there hides it.",
    fix: "Keep it where it was and wire it, delete it, or have a person approve the move.",
  },
  "exempt-file": {
    check: "orphans",
    severity: "note",
    summary: "The patch adds a source file that is not judged.",
    reason:
      "Tests, development code, tooling and generated code are never orphans. So that nothing is exempt unseen, the report lists each such file that a patch adds or takes out of production, with the reason. Three cases need review, once. Production loads a file that looks generated or vendored. A file among production code is exempt only because a script or a configuration names it. An edit turns a file that production loaded into tooling.",
    fix: "Nothing, if the role is right. If the file is production code, move or rename it, and wire it.",
  },
  "unparsed-source": {
    check: "orphans",
    severity: "review",
    summary: "A production file has a syntax error, so its declarations are not judged.",
    reason:
      "Everything that such a file imports or names counts as used, so it could hide an orphan. It needs review when a patch changes the file, and is a note otherwise.",
    fix: "Correct the syntax at that line.",
  },
  "entry-not-found": {
    check: "orphans",
    severity: "note",
    summary: "No source file was found for a `bin`.",
    reason:
      "The analysis cannot start there, so the code that only this program reaches is reported as orphaned.",
    fix: "Set `outDir` and `rootDir` in a tsconfig, or list `entries` in the policy.",
  },
  "package-not-judged": {
    check: "orphans",
    severity: "note",
    summary: "A package has source but no entry point that can be inferred.",
    reason:
      "Without one, all of its code would look dead, so none of it is judged. It needs review, once, when a patch adds such a package or takes away a package's last entry point.",
    fix: "Give its package.json a `bin`, `main`, `exports` or start script, or list `entries` in the policy.",
  },
} satisfies Record<string, Rule>;

export const createFinding = findingFactory(RULES);
