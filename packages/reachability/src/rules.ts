import { findingFactory, type Finding, type FindingDetails, type Rule } from "#core";
import type { EvidenceByRule } from "./evidence.js";

export const RULES = {
  "never-ran": {
    check: "reachability",
    severity: "reject",
    summary: "The patch adds a named function that no scenario runs.",
    reason:
      "Code can be connected and still lie on a path that real use never takes. A function counts as named if a variable, a property or a table holds it, or if it is registered under a string. So does one that a factory or a wrapper keeps for later, and the top level of a new module that does work. Only a scenario that passes shows that code ran, and only in a process that starts from production code.",
    fix: "Make real use reach it, and show that with a scenario (`fitness-gate scenario record NAME -- ARGS`), or delete it.",
  },
  unmeasured: {
    check: "reachability",
    severity: "note",
    summary: "The patch adds functions to an area that the scenarios do not reach.",
    reason:
      'With `scenarios.demand: "measured"`, a new function must run only if it is wired to code that runs. Code that no scenario reached at base is old debt. A `catch` block or another platform\'s branch is excused too, since a scenario can seldom reach it. The paths in `scenarios.unmeasured` get this note too.',
    fix: 'Nothing, for this patch. To have such code checked, record a scenario that reaches the area, which `fitness-gate reach` helps to choose. Or set `"demand": "all"`.',
  },
  "no-longer-runs": {
    check: "reachability",
    severity: "review",
    summary: "A function ran at base, still exists, and no longer runs.",
    reason:
      "The patch cut the path to working code, which is how a safeguard is switched off without being edited. The scenario was run again on both trees first: the function ran every time at base, and never now.",
    fix: "Restore the path, delete the function, or add a scenario that reaches it. A person can approve it as it is.",
  },
  "must-run": {
    check: "reachability",
    severity: "reject",
    summary: "A function in the policy's `mustRun` does not run, or is gone.",
    reason:
      "Protecting a file does not protect the calls to it. `mustRun` keeps an audit or a guard on the path that real use takes.",
    fix: "Restore the function and the call that reaches it, or have a person sign a change to `mustRun`.",
  },
  "scenario-failed": {
    check: "reachability",
    severity: "reject",
    summary: "A scenario missed its expectation or a limit.",
    reason:
      "It failed twice in a row: wrong status or output, a time or output limit, a process left running, or no coverage. A scenario that asks for more than the policy allows is not run, and fails too. It is a note when base holds the same scenario and it fails there as well.",
    fix: "Fix the program, or the scenario if the patch adds it.",
  },
  "scenario-changed": {
    check: "reachability",
    severity: "review",
    summary: "The patch edits or deletes a scenario that base holds.",
    reason:
      "Existing scenarios are the standard that a patch is held to, so it may add scenarios but not weaken them.",
    fix: "Add a new scenario instead, or have a person approve the change.",
  },
  "scenario-flaky": {
    check: "reachability",
    severity: "note",
    summary: "A scenario failed, then passed when it was run again.",
    reason: "Its second run counts, but one day it will fail twice and block an innocent patch.",
    fix: "Remove its dependence on timing, chance or the machine.",
  },
  "scenario-not-counted": {
    check: "reachability",
    severity: "note",
    summary: "A scenario passed, but none of its processes counts.",
    reason:
      "A process says nothing about production if it runs a test, or a file from the scenario that imports the project's code. So a function that only this scenario reaches counts as not run.",
    fix: "Have it reach the code through a production entry point.",
  },
  "runs-unsteadily": {
    check: "reachability",
    severity: "note",
    summary: "A function runs in only some runs of the same scenarios.",
    reason:
      "It depends on a race or on chance, so `no-longer-runs` cannot tell whether the patch stopped it.",
    fix: "Nothing. To have the gate watch it, add a scenario that runs it every time.",
  },
  "changed-not-run": {
    check: "reachability",
    severity: "note",
    summary: "The patch changes a function that no scenario ran before or runs now.",
    reason: "Old debt never blocks, but nothing shows that this change works.",
    fix: "Add a scenario that reaches it.",
  },
  "callback-not-run": {
    check: "reachability",
    severity: "note",
    summary: "An unnamed callback did not run.",
    reason:
      "Like a branch, a callback inside code that ran is often an error path. Listeners for `error` and for signals count as unnamed.",
    fix: "Add a scenario that reaches it, if it matters.",
  },
  "ran-code-deleted": {
    check: "reachability",
    severity: "note",
    summary: "The patch deletes a function that ran at base.",
    reason: "The scenarios may still pass while some behaviour has gone.",
    fix: "Nothing, if that is intended. List a function in `mustRun` to keep it.",
  },
  "base-not-measured": {
    check: "reachability",
    severity: "note",
    summary: "Base's scenarios could not be run.",
    reason:
      "A broken base must not block the patch that fixes it. New code must still run, but code that stopped running goes unnoticed.",
    fix: "Nothing, if this patch fixes base.",
  },
  "build-failed": {
    check: "reachability",
    severity: "reject",
    summary: "The policy's `install` or `build` command failed on the judged tree.",
    reason: "Scenarios and tests run in a fresh checkout of what will merge, and cannot run without it.",
    fix: "Fix what the output shows. Look for files that exist in the working tree and were never committed.",
    fixed: true,
  },
} satisfies Record<string, Rule>;

export const createFinding: <Name extends keyof typeof RULES>(
  rule: Name,
  details: Omit<FindingDetails, "evidence"> & { evidence: EvidenceByRule[Name] },
) => Finding = findingFactory(RULES);
