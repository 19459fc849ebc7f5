import { GateError, type Repository } from "#core";
import { hasLedger } from "#ledger";
import { noteFailure } from "./failures.js";
import { learn } from "./lessons/learn.js";
import { wordsHeld, type Lesson } from "./lessons/lesson.js";
import { listPreferences, type Preference } from "./preferences/store.js";
import { latestReflection } from "./reflection/history.js";
import { matchSkills, type OfferedSkill } from "./skills/match.js";
import { readRequest } from "./tasks/fingerprint.js";
import { inert, quoted } from "./text.js";
import { locate, openWorkspace, type EvolutionOptions, type Workspace } from "./workspace.js";

const READ_CHARACTERS = 4000;
const MOST_LESSONS = 3;
const MOST_PREFERENCES = 12;
const LEAST_CONFIDENCE = 0.1;
/** Such a request may end in a patch, which any rule of the gate can refuse. */
const PATCHING = ["fix", "create", "change", "remove"];

export interface Context {
  skills: OfferedSkill[];
  /** One line each. */
  lessons: string[];
  preferences: Preference[];
  /** The latest reflection's. */
  advice: string[];
  /** All of the above, for a system message. Empty when there is nothing to say. */
  text: string;
}

/** What the past has to say to a request. Only an abort throws: a part that fails is empty, and `health` shows it. */
export async function contextFor(input: string, options: EvolutionOptions = {}): Promise<Context> {
  let repository: Repository | undefined;
  const attempt = async <T>(what: string, read: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (error) {
      options.signal?.throwIfAborted();
      await noteFailure(repository, what, error, options);
      return undefined;
    }
  };
  const workspace = await attempt("the context", async () => {
    repository = await locate(options);
    if (typeof input !== "string") throw new GateError("contextFor was given no text.", "Pass the request.");
    return hasLedger(repository.stateDir) ? openWorkspace(options, repository) : undefined;
  });
  if (!workspace) return { skills: [], lessons: [], preferences: [], advice: [], text: "" };
  const request = input.slice(0, READ_CHARACTERS);
  const parts = {
    skills: (await attempt("skills", () => matchSkills(workspace, request))) ?? [],
    lessons: (await attempt("lessons", async () => lessonsFor(await learn(workspace), request))) ?? [],
    preferences: (await attempt("preferences", () => confidentPreferences(workspace))) ?? [],
    advice: (await attempt("advice", () => latestReflection(workspace.ledger)?.data.advice)) ?? [],
  };
  return { ...parts, text: wording(parts) };
}

/** The newest lesson of each cause, by how many of the request's words it holds. */
function lessonsFor(lessons: readonly Lesson[], request: string): string[] {
  const { intent, keywords } = readRequest(request);
  const newest = new Map<string, Lesson>();
  for (const lesson of lessons) if (!newest.has(lesson.cause)) newest.set(lesson.cause, lesson);
  return Array.from(newest.values(), (lesson) => ({ lesson, held: wordsHeld(lesson, keywords) }))
    .filter(({ lesson, held }) => held > 0 || (lesson.kind === "refusal" && PATCHING.includes(intent)))
    .sort((a, b) => b.held - a.held)
    .slice(0, MOST_LESSONS)
    .map(({ lesson }) => lesson.text);
}

function confidentPreferences(workspace: Workspace): Preference[] {
  const confident = listPreferences(workspace).filter(({ confidence }) => confidence >= LEAST_CONFIDENCE);
  return confident.slice(0, MOST_PREFERENCES);
}

/** Only a skill, which a person signed, may span lines. Nothing else can pose as one. */
function wording({ skills, lessons, preferences, advice }: Omit<Context, "text">): string {
  const section = (title: string, items: string[]): string[] =>
    items.length === 0 ? [] : [[`${title}:`, ...items.map((item) => `- ${inert(item)}`)].join("\n")];
  const wishes = preferences.map(
    ({ name, value, source }) => `${quoted(name)}: ${quoted(value)} (${source})`,
  );
  return [
    ...skills.map(({ name, instructions }) => `<skill name="${name}">\n${instructions}\n</skill>`),
    ...section("Lessons from earlier refusals and errors", lessons),
    ...section("The person's preferences", wishes),
    ...section("Advice from the latest reflection", advice),
  ].join("\n\n");
}
