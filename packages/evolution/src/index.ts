export { searchLessons } from "./lessons/learn.js";
export { reportPatterns, type PatternReport } from "./patterns/report.js";
export { forgetPreference, listPreferences, usersWithPreferences } from "./preferences/store.js";
export * from "./public.js";
export { reportAbilities, type AbilityReport } from "./reflection/reflect.js";
export { deleteSkill, disableSkill, showSkill } from "./skills/manage.js";
export { reportStudy, type StudyReport } from "./study/study.js";
export { openWorkspace } from "./workspace.js";
