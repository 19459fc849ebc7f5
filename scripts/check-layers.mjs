// Fails on an import against the package table of docs/architecture.md, and on any import cycle.
// Usage: check-layers.mjs [ROOT]
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import glob from "fast-glob";
import { ts } from "ts-morph";

const LAYERS = [
  ["core"],
  ["source", "runner", "ledger"],
  ["project"],
  ["orphan-detector", "reachability", "signed-kernel-guard", "patch-checks", "fitness"],
  ["fitness-gate"],
  ["self-repair", "evolution", "setup"],
  ["cli"],
];

/** Entries beside the index, which load without the rest of their package. See `imports` in package.json. */
const LIGHT_ENTRY = /\/(policy|rules|orphans)$/;

const root = process.argv[2] ?? fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const { dependencies, devDependencies = {} } = JSON.parse(read("package.json"));
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));

function objection(file, specifier) {
  const own = file.split("/")[1];
  if (layerOf(own) < 0) return `${own} is not in the package table`;
  if (isBuiltin(specifier)) return undefined;
  if (specifier.startsWith(".")) {
    const staysInside = posix.join(file, "..", specifier).startsWith(`packages/${own}/`);
    return staysInside ? undefined : "another package is imported through its index, as #name";
  }
  if (/^(@?ts-morph|#compiler)/.test(specifier))
    return own === "source" ? undefined : "only source uses ts-morph";
  if (specifier.startsWith("#")) {
    const layer = layerOf(specifier.slice(1).replace(LIGHT_ENTRY, ""));
    if (layer >= 0 && layer < layerOf(own)) return undefined;
    return `${own} may import only the index of a package in a lower layer`;
  }
  const [name] = /^(@[^/]+\/)?[^/]+/.exec(specifier);
  if (name.endsWith("/types") && Object.hasOwn(devDependencies, name)) return undefined;
  // The command ships only as a bundle, which holds the devDependencies that it imports.
  if (own === "cli" && Object.hasOwn(devDependencies, name)) return undefined;
  return Object.hasOwn(dependencies, name) ? undefined : `${name} is not a dependency of the root package`;
}

/** Static, dynamic and type imports, and calls of a `require` that `createRequire` made. */
function importsOf(file) {
  const source = ts.createSourceFile(file, read(file), ts.ScriptTarget.Latest);
  const specifiers = [];
  const visit = (node) => {
    const loads =
      ts.isCallExpression(node) &&
      /^(import|require|createRequire\(.*\))$/.test(node.expression.getText(source));
    const named = loads
      ? node.arguments[0]
      : ts.isImportTypeNode(node)
        ? node.argument.literal
        : node.moduleSpecifier;
    if (named && ts.isStringLiteralLike(named)) specifiers.push(named.text);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return specifiers;
}

/** One line for each import that closes a cycle, found by a depth-first search. */
function findCycles(graph) {
  const cycles = [];
  const finished = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file]);
    else if (!finished.has(file)) {
      for (const next of localTargets(file, graph)) visit(next, [...path, file]);
      finished.add(file);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles.map((cycle) => `Import cycle: ${cycle.join(" -> ")}.`);
}

/** Only relative imports can form a cycle: every other one leads to a lower layer. */
function localTargets(file, graph) {
  const targets = graph
    .get(file)
    .filter((specifier) => specifier.startsWith("."))
    .map((specifier) => posix.join(file, "..", specifier).replace(/\.([cm]?)js$/, ".$1ts"));
  return new Set(targets.filter((target) => graph.has(target)));
}

const files = glob
  .sync("packages/*/src/**/*.{ts,mts,cts}", { cwd: root, ignore: ["**/*.test.ts", "**/test-support.ts"] })
  .sort();
const imports = new Map(files.map((file) => [file, importsOf(file)]));
const violations = files.flatMap((file) =>
  imports.get(file).flatMap((specifier) => {
    const reason = objection(file, specifier);
    return reason ? `${file} imports "${specifier}": ${reason}.` : [];
  }),
);
const problems = [...violations, ...findCycles(imports)];
console.log(
  problems.join("\n") || `The imports of ${files.length} files follow the package table, and form no cycle.`,
);
if (problems.length > 0) process.exitCode = 1;
