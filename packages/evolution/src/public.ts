export { contextFor, type Context } from "./context.js";
export { checkHealth, type Health, type HealthOptions } from "./health.js";
export { withLessons } from "./lessons/with-lessons.js";
export { setPreference, type NewPreference, type Preference } from "./preferences/store.js";
export { reflect, type Reflected, type Reflection, type ReflectOptions } from "./reflection/reflect.js";
export { trackCall, type ToolCall } from "./tasks/track-call.js";
export { recordTask, type Recorded, type TaskRecord } from "./tasks/record.js";
export type { EvolutionOptions, Model } from "./workspace.js";
