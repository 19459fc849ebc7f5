// Replaces the command's entry with a bundle of these packages. Node takes longer to load their few hundred
// modules one by one than the gate takes for a warm check. The libraries stay as they are, and so do
// all dependencies but zod, which is a hundred modules more.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { build } from "esbuild";
import { readIfPresent, writeAtomically } from "#core";

const OUT = resolve("packages/cli/dist");

/** Each module keeps the address of its own compiled file, from which it finds workers and templates. */
const keepAddresses = {
  name: "keep-addresses",
  setup(bundler) {
    bundler.onLoad({ filter: /\.[jt]s$/ }, ({ path }) => {
      const compiled = path.replace(/([/\\]cli[/\\])src([/\\].*)\.ts$/, "$1dist$2.js");
      const address = `new URL(${JSON.stringify(relative(OUT, compiled).replaceAll(sep, "/"))}, import.meta.url).href`;
      const contents = readFileSync(path, "utf8").replace(/(?<=\(|, )import\.meta\.url(?=\))/g, address);
      return { contents, loader: path.endsWith(".ts") ? "ts" : "js" };
    });
  },
};

/** zod imports the messages of every language. Its English ones do not come through this list. */
const englishOnly = {
  name: "english-only",
  setup(bundler) {
    bundler.onLoad({ filter: /zod[/\\]v4[/\\]locales[/\\]index\.js$/ }, () => ({ contents: "export {};" }));
  },
};

export async function bundleCommand() {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { outputFiles } = await build({
    entryPoints: ["packages/cli/src/bin.ts"],
    outdir: OUT,
    chunkNames: "bin-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: Object.keys(dependencies).filter((name) => name !== "zod"),
    plugins: [englishOnly, keepAddresses],
    write: false,
  });
  // An unchanged file is left alone, since a command may be running from it.
  for (const { path, contents } of outputFiles) {
    if (!(await readIfPresent(path))?.equals(contents)) await writeAtomically(path, contents);
  }
  await writeAtomically(join(OUT, "zod-LICENSE"), readFileSync("node_modules/zod/LICENSE"));
  const current = outputFiles.map(({ path }) => basename(path));
  for (const name of readdirSync(OUT))
    if (name.startsWith("bin-") && !current.includes(name)) rmSync(join(OUT, name));
}
