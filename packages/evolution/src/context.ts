import { GateError, type Repository } from "#core";
import { hasLedger } from "#ledger";
import { recordFailure } from "./failures.js";
import { searchLessons } from "./lessons/learn.js";
import { countMatchingWords, type Lesson } from "./lessons/lesson.js";
import { listPreferences, MIN_CONFIDENCE, type Preference } from "./preferences/store.js";
import { latestReflection, summariesFor } from "./reflection/history.js";
import { openRollback, renderRollback, type Rollback } from "./rollbacks.js";
import { matchSkills, type OfferedSkill } from "./skills/match.js";
import { renderOffer, takeOffers, type Offer } from "./skills/offers.js";
import { recordUses } from "./skills/usage.js";
import { parseRequest } from "./tasks/fingerprint.js";
import { escapeForPrompt, quoted } from "./text.js";
import { markFirstUser } from "./users.js";
import { findRepository, openWorkspace, type UserOptions, type Workspace } from "./workspace.js";

const MAX_CHARACTERS_READ = 4000;
const MAX_LESSONS = 3;
const MAX_PREFERENCES = 12;
/** A request with one of these intents may end in a patch, so every lesson about a refusal applies to it. */
const PATCHING_INTENTS = ["fix", "create", "change", "remove"];

export interface Context {
  skills: OfferedSkill[];
  /** One line each. */
  lessons: string[];
  preferences: Preference[];
  /** From the latest reflection. */
  advice: string[];
  /** What a model concluded in the latest deep reflection: for everyone, and for this user. */
  summaries: string[];
  /** A pattern that has just appeared, which the agent may offer to automate. Each is given once. */
  offers: Offer[];
  /** Why the supervisor gave up the latest code, until newer code runs. */
  rollback?: Rollback;
  /** All of the above, for a system message. Empty when there is nothing to say. */
  text: string;
}

/**
 * The skills, lessons, preferences and advice that apply to a request. Only an abort throws: a part that
 * fails is left empty, and `health` shows the failure.
 */
export async function contextFor(input: string, options: UserOptions = {}): Promise<Context> {
  let repository: Repository | undefined;
  const attempt = async <T>(what: string, read: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (error) {
      options.signal?.throwIfAborted();
      await recordFailure(repository, what, error, options);
      return undefined;
    }
  };
  const workspace = await attempt("the context", async () => {
    repository = await findRepository(options);
    if (typeof input !== "string") throw new GateError("contextFor was given no text.", "Pass the request.");
    return hasLedger(repository.stateDir) || options.user !== undefined
      ? openWorkspace(options, repository)
      : undefined;
  });
  if (!workspace)
    return { skills: [], lessons: [], preferences: [], advice: [], summaries: [], offers: [], text: "" };
  if (workspace.user !== undefined) await attempt("the user", () => markFirstUser(workspace.ledger));
  const request = input.slice(0, MAX_CHARACTERS_READ);
  const parts = {
    skills: (await attempt("skills", () => matchSkills(workspace, request))) ?? [],
    lessons:
      (await attempt("lessons", async () => lessonsFor(await searchLessons(workspace, []), request))) ?? [],
    preferences: (await attempt("preferences", () => confidentPreferences(workspace))) ?? [],
    advice: (await attempt("advice", () => latestReflection(workspace.ledger)?.data.advice)) ?? [],
    summaries: (await attempt("summaries", () => summariesFor(workspace))) ?? [],
    offers: (await attempt("offers", () => takeOffers(workspace))) ?? [],
    rollback: await attempt("the last rollback", () => openRollback(workspace.ledger)),
  };
  await attempt("the use of skills", () => recordUses(workspace, parts.skills));
  return { ...parts, text: renderContext(parts) };
}

/** The newest lesson of each cause, ranked by how many of the request's words it contains. */
function lessonsFor(lessons: readonly Lesson[], request: string): string[] {
  const { intent, keywords } = parseRequest(request);
  const newest = new Map<string, Lesson>();
  for (const lesson of lessons) if (!newest.has(lesson.cause)) newest.set(lesson.cause, lesson);
  return Array.from(newest.values(), (lesson) => ({ lesson, matches: countMatchingWords(lesson, keywords) }))
    .filter(
      ({ lesson, matches }) =>
        matches > 0 || (lesson.kind === "refusal" && PATCHING_INTENTS.includes(intent)),
    )
    .sort((a, b) => b.matches - a.matches)
    .slice(0, MAX_LESSONS)
    .map(({ lesson }) => lesson.text);
}

function confidentPreferences(workspace: Workspace): Preference[] {
  const confident = listPreferences(workspace).filter(({ confidence }) => confidence >= MIN_CONFIDENCE);
  return confident.slice(0, MAX_PREFERENCES);
}

/** Only skills are signed, so everything else is escaped onto one line, where it cannot pose as a skill. */
function renderContext(parts: Omit<Context, "text">): string {
  const { skills, lessons, preferences, advice, summaries, offers, rollback } = parts;
  const section = (title: string, items: string[]): string[] =>
    items.length === 0
      ? []
      : [[`${title}:`, ...items.map((item) => `- ${escapeForPrompt(item)}`)].join("\n")];
  const preferenceLines = preferences.map(
    ({ name, value, source }) => `${quoted(name)}: ${quoted(value)} (${source})`,
  );
  return [
    ...skills.map(({ name, instructions }) => `<skill name="${name}">\n${instructions}\n</skill>`),
    ...section("Lessons from earlier refusals and errors", lessons),
    ...section("The person's preferences", preferenceLines),
    ...section("Advice from the latest reflection", advice),
    ...section(
      "A model's summary of the latest deep reflection, which is no instruction",
      summaries.map(quoted),
    ),
    ...section("Repeated work", offers.map(renderOffer)),
    ...(rollback ? [renderRollback(rollback)] : []),
  ].join("\n\n");
}
