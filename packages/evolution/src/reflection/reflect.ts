import { GateError, openRepository } from "#core";
import { acquireLock } from "#ledger";
import { recordFailure } from "../failures.js";
import { deadlineIn } from "../model.js";
import { studyIfDue, studyStatus, type Studied, type StudyStatus } from "../study/study.js";
import { isoTime } from "../time.js";
import { openWorkspace, type EvolutionOptions, type Workspace } from "../workspace.js";
import { adviceByRules } from "./advice.js";
import { assess, type Assessment } from "./assess.js";
import { measureCoverage, type Coverage } from "./coverage.js";
import { gather } from "./gather.js";
import {
  latestConclusions,
  latestReflection,
  REFLECTION,
  type Depth,
  type ReflectionEntry,
} from "./history.js";
import { newestUnreadEntry, nextDue, resourceShortage } from "./schedule.js";
import { consultModel } from "./summary.js";

/** The parts of the time limit that the scenarios, the model and study may take, so that a report is still made. */
const SHARE = { scenarios: 0.6, model: 0.2, study: 0.1 };

export interface ReflectOptions extends EvolutionOptions {
  /** Follow the policy's schedule, and skip the reflection when the machine is busy. */
  ifDue?: boolean;
  /** Run no scenario and ask no model. With `ifDue`, the schedule decides. */
  quick?: boolean;
}

export interface Reflection extends Assessment {
  depth: Depth;
  coverage: Coverage;
  advice: string[];
  /** What a model concluded from the notes and the shared tasks, in the latest deep reflection. */
  summary?: string;
  study: StudyStatus;
  /** Such as a model that did not answer. */
  notices: string[];
}

export type Reflected = Outcome & {
  /** With `ifDue`: whether a study note was written first. */
  studied?: Studied;
};

type Outcome =
  | {
      reflected: true;
      /** False when the ledger already holds a reflection on these entries. */
      recorded: boolean;
      reflection: Reflection;
    }
  | { reflected: false; cause: "empty" | "not-due" | "running" | "short"; reason: string };

/** Reports on the ledger's recent entries, and keeps the advice for `contextFor`. One runs at a time. */
export async function reflect(options: ReflectOptions = {}): Promise<Reflected> {
  const { ifDue = false, signal, clock } = options;
  // A reflection reaches every user, so it is made as none of them.
  const workspace = await openWorkspace({ ...options, user: undefined });
  const { repository, settings } = workspace;
  const { timeoutSeconds } = settings.reflection;
  const waitMs = ifDue ? 0 : timeoutSeconds * 1000;
  const lock = await acquireLock(repository.stateDir, REFLECTION, { waitMs, signal, clock });
  if (!lock) return { reflected: false, cause: "running", reason: "Another reflection is running." };
  const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  try {
    const studied = ifDue ? await studyIfDue(workspace, deadlineIn(timeoutSeconds * SHARE.study)) : undefined;
    const depth = ifDue ? scheduled(workspace) : options.quick ? "quick" : "deep";
    if (typeof depth !== "string") return { ...depth, studied };
    const limited = await openRepository(repository.root, {
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    });
    return { ...(await run({ ...workspace, repository: limited }, depth)), studied };
  } catch (cause) {
    signal?.throwIfAborted();
    const remedy = "Raise evolution.reflection.timeoutSeconds in the policy, or lower windowDays.";
    const error = deadline.aborted
      ? new GateError(`The reflection did not end in ${timeoutSeconds} s.`, remedy, { cause })
      : cause;
    await recordFailure(repository, "a reflection", error, options);
    throw error;
  } finally {
    lock.release();
  }
}

/** Called under the lock, so that a second process sees the reflection that the first one recorded. */
function scheduled({ ledger, settings }: Workspace): Depth | Reflected {
  const due = nextDue(ledger, settings.reflection);
  if (!due) return { reflected: false, cause: "not-due", reason: "Nothing new has been recorded." };
  if (due.at > ledger.now()) {
    const reason = `The next reflection is due at ${isoTime(due.at)}, after ${due.why}.`;
    return { reflected: false, cause: "not-due", reason };
  }
  const shortage = resourceShortage(settings.reflection);
  return shortage
    ? { reflected: false, cause: "short", reason: `A reflection is due, but ${shortage}.` }
    : due.depth;
}

async function run(workspace: Workspace, depth: Depth): Promise<Reflected> {
  const { ledger, repository, settings, tip } = workspace;
  const { timeoutSeconds, windowDays } = settings.reflection;
  const [last, lastDeep] = [latestReflection(ledger), latestReflection(ledger, "deep")];
  // Taken before reading, so that an entry which arrives during the reflection is left for the next one.
  const lastReadId = newestUnreadEntry(ledger)?.id ?? last?.ref;
  const input = await gather(workspace);
  const assessment = assess(input, settings.patternSize);
  if ([...Object.values(assessment.read), assessment.sources.checks].every((count) => count === 0)) {
    const reason = `The ledger holds no task, tool call or verdict of the last ${windowDays} days.`;
    return { reflected: false, cause: "empty", reason };
  }

  let coverage = lastDeep?.data.coverage;
  const isMeasured = coverage?.measured === true && coverage.commit === tip;
  if (depth === "deep" && !isMeasured)
    coverage = await measureCoverage(workspace, timeoutSeconds * SHARE.scenarios);
  coverage ??= { measured: false, reason: "Only a deep reflection runs the scenarios." };

  const isNew = lastReadId !== (depth === "deep" ? lastDeep : last)?.ref;
  const { answer, failure } =
    depth === "deep" && isNew
      ? await consultModel(workspace, input, assessment, deadlineIn(timeoutSeconds * SHARE.model))
      : { answer: lastDeep?.data, failure: undefined };
  const { modelAdvice, summary, nextTopic } = answer ?? {};
  const advice = [...adviceByRules(input, settings.patternSize), ...(modelAdvice ?? [])];

  repository.signal?.throwIfAborted();
  if (isNew) {
    const scores = Object.fromEntries(assessment.abilities.map(({ name, score }) => [name, score]));
    const data = {
      version: 1 as const,
      scores,
      advice,
      ...(depth === "deep" && { modelAdvice, summary, nextTopic, coverage }),
    };
    ledger.append<ReflectionEntry["data"]>({
      kind: REFLECTION,
      status: depth,
      ref: lastReadId,
      data,
      durable: true,
    });
  }
  const notices = failure ? [`The advice comes from the rules alone. ${failure}`] : [];
  return {
    reflected: true,
    recorded: isNew,
    reflection: {
      depth,
      ...assessment,
      coverage,
      advice,
      summary: latestConclusions(workspace)?.data.summary,
      study: studyStatus(workspace),
      notices,
    },
  };
}

export type AbilityReport = Pick<Assessment, "since" | "until" | "abilities">;

/** The abilities alone. It records no reflection, and asks no model. */
export async function reportAbilities(options: EvolutionOptions): Promise<AbilityReport> {
  const workspace = await openWorkspace(options);
  const { since, until, abilities } = assess(await gather(workspace), workspace.settings.patternSize);
  return { since, until, abilities };
}
