// Bundles the command into packages/cli/dist. Node takes longer to load a few hundred modules one by one than
// the gate takes for a warm check. Each `await import()` becomes a chunk, so a command loads only its part.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { builtinModules } from "node:module";
import { basename, join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { readIfPresent, writeAtomically } from "#core";

/** The chunks lie directly in this folder, which `installedFile` in core relies on. */
const OUT = resolve("packages/cli/dist");

const ENTRY = resolve("packages/cli/src/bin.ts");

/** Dependencies that most commands load, bundled although the libraries need them installed too. */
const BUNDLED = ["@exodus/bytes", "fastest-levenshtein", "resolve.exports", "unbash", "zod"];

/** Modules that are slow to load, for features that the command does not use. */
const STAND_INS = [
  // zod lists the messages of every language here. Its English ones are imported directly.
  { filter: /zod[/\\]v4[/\\]locales[/\\]index\.js$/, contents: "export {};" },
  // yargs lays out its help on every run, and this sets up Unicode segmentation for it. The help is ASCII.
  { filter: /[/\\]string-width[/\\]index\.js$/, contents: "export default (text) => text.length;" },
];

const standIns = {
  name: "stand-ins",
  setup(bundler) {
    for (const { filter, contents } of STAND_INS) bundler.onLoad({ filter }, () => ({ contents }));
  },
};

/**
 * To `import` one of its own modules, Node reads every export, and so loads web crypto, workers and more that
 * the command never uses. Each importer gets a copy that reads only what it names. The entry point is left
 * as it is, so that it can report a failure on a Node that is too old.
 */
const lazyBuiltins = {
  name: "lazy-builtins",
  setup(bundler) {
    const filter = new RegExp(`^(node:)?(${builtinModules.join("|")})$`);
    bundler.onResolve({ filter }, ({ path, kind, importer }) =>
      kind === "import-statement" && importer !== ENTRY
        ? { path, namespace: "builtin", suffix: `?${relative(".", importer)}` }
        : undefined,
    );
    bundler.onLoad({ filter, namespace: "builtin" }, ({ path }) => ({
      contents: [
        `const builtin = /* @__PURE__ */ process.getBuiltinModule("${path}");`,
        "export default builtin;",
        ...Object.keys(process.getBuiltinModule(path)).map(
          (name) => `export const ${name} = /* @__PURE__ */ Reflect.get(builtin, "${name}");`,
        ),
      ].join("\n"),
    }));
  },
};

export async function bundleCommand() {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { outputFiles, metafile } = await build({
    entryPoints: [ENTRY],
    outdir: OUT,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    plugins: [standIns, lazyBuiltins],
    metafile: true,
    write: false,
  });
  const licences = {
    path: join(OUT, "THIRD-PARTY-LICENSES"),
    contents: licencesOf(Object.keys(metafile.inputs).filter((it) => !it.startsWith("builtin:"))),
  };
  const files = [...outputFiles, licences];
  // An unchanged file is left alone, since a command may be running from it.
  for (const { path, contents } of files) {
    if (!(await readIfPresent(path))?.equals(contents)) await writeAtomically(path, contents);
  }
  const current = [".tsbuildinfo", ...files.map(({ path }) => basename(path))];
  for (const name of readdirSync(OUT)) {
    if (!current.includes(name)) rmSync(join(OUT, name), { recursive: true, force: true });
  }
}

/** The licence of each package that went into the bundle. One without a licence file fails the build. */
function licencesOf(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const sections = [...folders].map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((it) => /^licen[cs]e/i.test(it));
    if (!file) throw new Error(`${name} is bundled into the command, but has no licence file to ship.`);
    return `== ${name} ${version} ==\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  });
  return Buffer.from(sections.join("\n"));
}
