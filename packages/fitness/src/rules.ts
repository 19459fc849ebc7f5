import { findingFactory, type Rule } from "#core";

export const RULES = {
  "fitness-regressed": {
    check: "fitness",
    severity: "reject",
    summary: "A metric is worse than on base by more than its tolerance, or is past its limit.",
    reason:
      "The policy's evaluation scored base and the judged tree in turns, and noise does not explain the difference.",
    fix: "Find what in the patch lowers the score. A person accepts the loss with `fitness-gate approve --allow fitness-regressed`.",
  },
  "fitness-unscored": {
    check: "fitness",
    severity: "reject",
    summary: "The evaluation gave no valid score for the judged tree.",
    reason:
      "A crash, a missing metric, a changed set of cases or a second score line could each hide a worse agent, so none of them passes.",
    fix: "Make the evaluation run to its end on the patch. Its last line of output must be its own score.",
  },
  "fitness-judge-changed": {
    check: "fitness",
    severity: "review",
    summary: "A program, a package or a generated file of the evaluation differs from base's.",
    reason:
      "The patch controls its dependencies and its build, and could replace the judge through either. The two scores may then not be comparable.",
    fix: "Have a person run `fitness-gate approve`. If the file is what is measured, they take it out of the judge with `!PATH` in `fitness.files`.",
  },
  "fitness-no-baseline": {
    check: "fitness",
    severity: "review",
    summary: "Base has no score, so only the limits were checked.",
    reason:
      "The patch may fix a broken base, but nothing shows that it is no worse. It is a note where the patch adds or changes the evaluation, since a person has signed for that.",
    fix: "Have a person look at the scores and run `fitness-gate approve`.",
  },
  "fitness-inconclusive": {
    check: "fitness",
    severity: "review",
    summary: "After the last round, the scores still neither show nor rule out a regression.",
    reason:
      "Noise must not be a way to pass, so it blocks when the patch made the score noisier than on base. Otherwise it is a note.",
    fix: "Remove what makes the results vary from run to run, or have a person raise `fitness.repeats`.",
  },
} satisfies Record<string, Rule>;

export const createFinding = findingFactory(RULES);
