import fc from "fast-check";
import { expect, test } from "vitest";
import { fallbacksFor, standingsOf } from "./standing.js";

/** Oldest first: `A+` passed its probation, `A?` only its health check, `A!` was rolled back, `A.` has no status. */
function fallbacks(history, failed) {
  const entries = history.split(" ").map(([subject, mark]) => ({
    subject,
    kind: mark === "!" ? "rollback" : "healthy",
    status: { "+": "good", "?": "probation" }[mark],
  }));
  return fallbacksFor(failed, standingsOf(entries.toReversed())).join("");
}

test.each([
  ["the first commit has nowhere to go", "A? A+", "A", ""],
  ["a new tip goes to the good one", "A? A+ B?", "B", "A"],
  ["a good commit outranks a newer one whose probation was cut short", "A+ B? C?", "C", "AB"],
  ["with no good commit, the newest healthy one comes first", "A? B? C?", "C", "BA"],
  ["a good commit goes to the good one before it, and no further", "Z+ A+ B? B+", "B", "A"],
  ["a rolled-back commit is no fallback", "A+ B? B! A+", "A", ""],
  ["nor is one that was good before its rollback", "Z+ A+ B+ B! A+", "A", ""],
  ["until it has come up again", "A+ B? B! A+ B? B+ C?", "C", "BA"],
  ["failed tips do not push the good one out", "A+ B? B! A+ C? C! A+ D?", "D", "A"],
  ["an entry of a version without probation counts as good", "A. B? C?", "C", "AB"],
])("%s", (_, history, failed, expected) => {
  expect(fallbacks(history, failed)).toBe(expected);
});

test("when every commit fails, rollbacks end, and none is tried twice", () => {
  const event = fc.stringMatching(/^[A-E][+?!.]$/);
  const endsWithoutRepeat = (events) => {
    const tried = [];
    for (let commit = "A"; commit; commit = fallbacks(events.join(" "), commit)[0]) {
      expect(tried).not.toContain(commit);
      tried.push(commit);
      events = [...events, `${commit}?`, `${commit}!`];
    }
  };
  fc.assert(fc.property(fc.array(event), endsWithoutRepeat), { seed: 18 });
});
