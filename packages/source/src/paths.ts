export type PathRole = "production" | "test" | "development";

const TEST = /(^|\/)(tests?|__tests__|__mocks__|__fixtures__|e2e)\/|[._-](test|spec)\.[^/]+$/;
const DEVELOPMENT = /(^|\/)(scripts|examples?|bench(marks?)?|docs)\/|\.config\.[^/.]+$/;

/** JavaScript or TypeScript that holds code, so not a declaration file. */
export function isSourcePath(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(path) && !/\.d\.[cm]?ts$/.test(path);
}

/** What a path alone suggests. Whatever production imports is production, wherever it sits. */
export function roleOfPath(path: string): PathRole {
  if (TEST.test(path)) return "test";
  return DEVELOPMENT.test(path) ? "development" : "production";
}
