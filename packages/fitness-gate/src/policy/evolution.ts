import { z } from "zod";

const count = z.int().min(1, "it must be 1 or more");
const amount = z.number().min(0, "it must be 0 or more");
const span = z.number().positive("it must be more than 0");
const seconds = span.max(86_400, "it must be a day at most");

/** The policy's `evolution` section. */
export const evolutionSection = z
  .strictObject({
    patternSize: z
      .int()
      .min(2, "it must be 2 or more")
      .default(3)
      .describe("How many like tasks, refusals or tool errors make a pattern."),
    preferenceHalfLifeDays: span
      .default(30)
      .describe("After how many days a preference's confidence halves."),
    revokedSkills: z
      .array(z.string().min(1, "it is empty"))
      .default([])
      .describe("Names of skills that stay disabled, whatever signature they carry."),
    model: z
      .strictObject({
        command: z
          .string()
          .min(1, "it is empty")
          .describe("A shell command that reads a prompt on standard input and prints an answer."),
        timeoutSeconds: seconds.default(30).describe("How long an answer may take before the rules decide."),
      })
      .optional()
      .describe("A model that groups tasks, infers preferences, words skill drafts, studies and reflects."),
    study: z
      .strictObject({
        roles: z
          .record(z.string().min(1, "it is empty"), z.array(z.string().min(1, "it is empty")))
          .default({})
          .describe("The agent's roles, each with the topics that it studies. Blind spots add more."),
        everyMinutes: amount.default(360).describe("The time between two notes."),
      })
      .optional()
      .describe("What the model writes notes on. Without this section, or without a model, study is off."),
    reflection: z
      .strictObject({
        quickAfterMinutes: amount.default(120).describe("The time between two quick reflections."),
        quickAfterTasks: count.default(5).describe("The new tasks that a quick reflection needs as well."),
        idleMinutes: amount.default(30).describe("The idle time after which anything new is reflected on."),
        deepEveryTasks: count.default(20).describe("The new tasks that make a deep reflection due."),
        deepEveryNotes: count.default(3).describe("The new study notes that make a deep reflection due."),
        windowDays: span.default(30).describe("How many days of the ledger a report covers."),
        timeoutSeconds: seconds.default(300).describe("The time limit of one reflection."),
        minFreeMemoryMb: amount.default(256).describe("With less free memory, a due reflection stands back."),
        maxLoadPerCpu: amount
          .default(3)
          .describe("With a higher load average, a due reflection stands back."),
      })
      .prefault({})
      .describe("When `reflect --if-due` runs, and within which bounds."),
    health: z
      .strictObject({
        staleLockMinutes: span.default(60).describe("How long the landing lock may be held."),
        overdueMinutes: amount.default(120).describe("How long a due reflection may wait."),
        failureHours: span.default(24).describe("How long a failure to record counts as a problem."),
        maxLedgerMb: span.default(1024).describe("How large the ledger may grow."),
      })
      .prefault({})
      .describe("What `health` takes for a problem."),
  })
  .prefault({})
  .describe("Patterns, skills, preferences and reflection.");

export type EvolutionSettings = z.output<typeof evolutionSection>;
