export type PathRole = "production" | "test" | "development";

const TEST = /(^|\/)(tests?|__tests__|__mocks__|__fixtures__|e2e)\/|[._-](test|spec)\.[^/]+$/;
const DEVELOPMENT = new RegExp(
  [
    /(^|\/)(scripts|examples?|samples|demos?|playgrounds?|bench(marks?)?|docs|evals|cypress)\//,
    // What supports tests without being one.
    /(^|\/)(fixtures?|mocks|testing|testdata|spec|[\w-]+[_-]tests|__\w+__|test[_-]?(utils?|helpers?|support|fixtures|harness))\//,
    /(^|[/._-])(test(ing)?[_-]?(utils?|helpers?|setup|support|fixtures?|harness)|\w*[tT]est(Utils?|Helpers?|Setup)|setupTests|(vitest|jest)\.setup)\.[^/]+$/,
    /(^|\/)test\.[^/.]+$|\.(stories|story|bench|eval|e2e|e2e-spec|cy|mocks?|fixtures?|test-d)\.[^/.]+$/,
    /\.(config|conf|workspace)(\.(base|dev|prod|shared|common|e2e))?\.[^/.]+$/,
    /(^|\/)(\.[^/]+\.[cm]?[jt]s|([gG]ulp|Grunt|knex|danger|plop)file\.[^/]+|webpack\.[^/]+\.[cm]?[jt]s)$/,
    /(^|\/)\.(github|husky|storybook|vscode|yarn|changeset|devcontainer|vitepress|ci)\//,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** JavaScript or TypeScript that holds code, so not a declaration file. */
export function isSourcePath(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(path) && !/\.d\.[cm]?ts$/.test(path);
}

/** A file of another language that imports JavaScript. */
export function isComponentPath(path: string): boolean {
  return /\.(vue|svelte|astro|mdx|marko)$/.test(path);
}

/** What a path alone suggests. Whatever production imports is production, wherever it sits. */
export function roleOfPath(path: string): PathRole {
  if (TEST.test(path)) return "test";
  return DEVELOPMENT.test(path) ? "development" : "production";
}
