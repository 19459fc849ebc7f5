import { z } from "zod";

const count = z.int().min(1, "it must be 1 or more");

/** The keys of landing, the ledger and alerts. */
export const landingKeys = {
  landing: z
    .strictObject({
      maxPerHour: count.default(30).describe("How many landings any hour may hold. Reverts count too."),
    })
    .prefault({})
    .describe("Bounds on `land`."),
  ledger: z
    .strictObject({
      maxEntries: z
        .int()
        .min(10, "it must be 10 or more")
        .default(1_000_000)
        .describe("How many entries are kept."),
      maxDays: count.default(365).describe("How many days an entry is kept."),
    })
    .prefault({})
    .describe(
      "Retention. Landings, approvals, lessons, skills, preferences and reflections are never pruned.",
    ),
  alerts: z
    .strictObject({
      command: z
        .string()
        .min(1, "it is empty")
        .optional()
        .describe("A shell command. It reads the alert as JSON on standard input."),
      webhook: z
        .string()
        .regex(/^(https?:\/\/\S+|\$\w+)$/, "write an http(s) URL, or $NAME for a variable that holds one")
        .optional()
        .describe("A URL to which the alert is posted as JSON, or $NAME for a variable that holds one."),
    })
    .prefault({})
    .describe("Where a person is told that something needs them."),
};
