export type { Model } from "#core";
export { contextFor, type Context } from "./context.js";
export { checkHealth, type Health, type HealthOptions } from "./health.js";
export { withLessons } from "./lessons/with-lessons.js";
export { setPreference, type NewPreference, type Preference } from "./preferences/store.js";
export { reflect, type Reflected, type Reflection, type ReflectOptions } from "./reflection/reflect.js";
export { trackCall, type ToolCall } from "./tasks/track-call.js";
export { recordTask, type Recorded, type TaskRecord } from "./tasks/record.js";
export { runTask, type Ask, type Reply, type RunOptions, type TaskResult, type Turn } from "./tasks/run.js";
export {
  enableSkill,
  listSkills,
  testSkill,
  type EnableOptions,
  type Skill,
  type SkillOptions,
} from "./skills/manage.js";
export { listNotes, type Note } from "./study/notes.js";
export type { EvolutionOptions, UserOptions } from "./workspace.js";
