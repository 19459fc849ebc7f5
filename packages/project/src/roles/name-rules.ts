import type { Role } from "./role.js";

/** What shows that an ambiguous name is meant in its special sense. */
export type Evidence =
  // Found in the tree: see roles.ts.
  | "top of a package"
  | "outside source folders"
  | "holds a package"
  | "holds a coverage report"
  | "holds web assets"
  | "holds a licence"
  | "names a development dependency"
  | "generated header"
  | "licence header"
  | "declares tests"
  // A program is not exempt for it, only in doubt: anyone can write a file that runs and exports nothing.
  | "is a program"
  // Found once it is known what production loads: see ambiguous.ts.
  | "supports tests"
  | "lies beside tests";

/** A naming convention. Each pattern matches a whole name, and `*` stands for any text. */
export interface NameRule {
  role: Exclude<Role, "production">;
  /** Completes "a folder of ..." and "a name for ...". */
  purpose: string;
  folders?: readonly string[];
  /** File names without their extension. */
  files?: readonly string[];
  /** Words that end a file's name, or are a folder's whole name, in any style: `testUtils`, `test_utils`. */
  words?: readonly string[];
  /** Set where production code has such names too. The name then counts only with one of these. */
  needs?: readonly Evidence[];
  /** A tool loads such files, so it needs what they import. */
  isForTools?: true;
}

export const TEST_FILES: NameRule = {
  role: "test",
  purpose: "tests",
  folders: ["__tests__"],
  files: ["*.test", "*.test.*", "*.spec", "*.spec.*", "*.e2e-spec"],
};

/** `ab-test.ts` and `openapi-spec.ts` are not tests. */
export const LOOSE_TEST_FILES: NameRule = {
  role: "test",
  purpose: "tests",
  files: ["*-test", "*_test", "*-spec", "*_spec"],
  needs: ["top of a package", "declares tests"],
};

export const STORIES: NameRule = { role: "development", purpose: "stories", files: ["*.stories"] };

export const TOOL_CONFIGS: NameRule = {
  role: "development",
  purpose: "a tool's configuration",
  isForTools: true,
  files: ["*.config", "*.config.*", "*.conf", "*.conf.*", "*.workspace", "knip"],
  needs: ["top of a package", "names a development dependency"],
};

export const FIXTURE_FOLDERS = ["fixture", "fixtures", "__fixtures__"];

/** `test-runner` and `ab-test` may be products, so the singular counts only before one of these. */
const TEST_KINDS = ["unit", "smoke", "integration", "acceptance", "system", "functional", "browser", "load"];

const HELPER_WORDS = [
  "util",
  "utils",
  "helper",
  "helpers",
  "setup",
  "support",
  "fixture",
  "fixtures",
  "harness",
];

/** The first rule that counts for a file gives its role. */
export const NAME_RULES: readonly NameRule[] = [
  { role: "generated", purpose: "installed packages", folders: ["node_modules"] },
  {
    role: "generated",
    purpose: "generated code",
    folders: ["generated", "_generated", "__generated__"],
    files: ["*.generated", "*.min", "*.pb", "*_pb"],
  },
  { role: "generated", purpose: "vendored code", folders: ["vendored", "third_party", "third-party"] },
  {
    role: "generated",
    purpose: "build output",
    folders: ["dist"],
    files: ["*.bundle", "*.gen"],
    needs: ["outside source folders", "generated header"],
  },
  {
    role: "generated",
    purpose: "generated code",
    folders: ["gen"],
    files: ["*-gen", "*_gen", "*-generated", "*_generated", "*-bundle", "*_bundle", "*-min", "*_min"],
    needs: ["generated header"],
  },
  {
    role: "generated",
    purpose: "vendored code",
    folders: ["vendor"],
    needs: ["top of a package", "holds a package", "holds a licence", "licence header", "generated header"],
  },

  TEST_FILES,
  { role: "test", purpose: "tests", folders: ["test", "tests", "__mocks__", "__fixtures__"] },
  LOOSE_TEST_FILES,
  {
    role: "test",
    purpose: "tests",
    folders: ["e2e"],
    needs: ["top of a package", "holds a package", "declares tests", "supports tests"],
  },

  {
    role: "development",
    purpose: "test support",
    folders: ["cypress", "testdata", "__*__"],
    files: [
      "*.mock",
      "*.mocks",
      "*.fixture",
      "*.fixtures",
      "*.e2e",
      "*.cy",
      "*.test-d",
      "jest.setup",
      "vitest.setup",
    ],
    words: ["setup tests", ...HELPER_WORDS.flatMap((word) => [`test ${word}`, `test${word}`])],
  },
  {
    role: "development",
    purpose: "test support",
    folders: [
      "mocks",
      "testing",
      "spec",
      "specs",
      "smoke",
      ...["tests", "e2e"].flatMap((it) => [`*-${it}`, `*_${it}`, `${it}-*`, `${it}_*`]),
      ...TEST_KINDS.flatMap((it) => [`test-${it}`, `test_${it}`]),
    ],
    files: ["test"],
    words: HELPER_WORDS.map((word) => `testing ${word}`),
    needs: ["top of a package", "holds a package", "declares tests", "supports tests"],
  },
  {
    role: "development",
    purpose: "test data",
    folders: FIXTURE_FOLDERS,
    needs: ["top of a package", "holds a package", "supports tests", "lies beside tests", "is a program"],
  },
  STORIES,
  {
    role: "development",
    purpose: "stories, benchmarks or evals",
    files: ["*.story", "*.bench", "*.eval"],
  },
  {
    role: "development",
    purpose: "scripts, examples or documentation",
    folders: [
      "scripts",
      "docs",
      "evals",
      "bench",
      "benchmark",
      "benchmarks",
      "example",
      "examples",
      "samples",
      "cookbook",
      "demo",
      "demos",
      "playground",
      "playgrounds",
    ],
    needs: ["top of a package", "holds a package", "is a program"],
  },
  {
    role: "development",
    purpose: "coverage reports",
    folders: ["coverage"],
    needs: ["top of a package", "holds a coverage report"],
  },
  {
    role: "development",
    purpose: "files that are served or copied",
    folders: ["public", "static"],
    needs: ["top of a package", "holds a package", "holds web assets", "is a program"],
  },
  {
    role: "development",
    purpose: "files that are served or copied",
    folders: ["assets", "template", "templates", "scaffold"],
    needs: ["top of a package", "holds a package", "is a program"],
  },
  TOOL_CONFIGS,
  {
    role: "development",
    purpose: "a tool's configuration",
    isForTools: true,
    folders: [".storybook", ".vitepress", ".vscode"],
    files: [
      ".*",
      "gulpfile",
      "gulpfile.*",
      "Gulpfile",
      "Gruntfile",
      "knexfile",
      "dangerfile",
      "plopfile",
      "wallaby",
      "wallaby.*",
      "webpack.*",
    ],
  },
  // Routers serve a source folder such as app/.well-known.
  {
    role: "development",
    purpose: "a tool's files",
    isForTools: true,
    folders: [".*"],
    needs: ["outside source folders"],
  },
];

/** Where source code is kept by convention. Below one of these, an ambiguous name is taken in its ordinary sense. */
export const SOURCE_FOLDERS = ["src", "source", "lib", "app"];
