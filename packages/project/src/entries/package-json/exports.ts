import { objectOf, stringsIn } from "../../json.js";
import type { Package } from "../../packages.js";
import type { Project } from "../../project.js";
import { entryPoints, type EntryPoint } from "../entry.js";
import { filesAt } from "./files.js";

const FIELDS = ["exports", "main", "module", "browser", "source"];
/** Each of these loads the `main` of a package that depends on it. */
const HOSTS = ["electron", "firebase-functions", "@azure/functions", "@google-cloud/functions-framework"];
const DEPLOYED_FOLDER = /(^|\/)(apps|services|functions)\//;

/** What a package offers to import. npm's defaults apply only to one that names no entry point at all. */
export function exportEntries(project: Project, home: Package, hasOtherEntries: boolean): EntryPoint[] {
  const { manifest } = home;
  const isHosted =
    objectOf(manifest.engines).vscode !== undefined || HOSTS.some((it) => home.dependencies.has(it));
  // A private workspace has no users but its siblings.
  if (home.json.private && home.isWorkspace && !isHosted && !DEPLOYED_FOLDER.test(home.path)) return [];

  const kind = isHosted ? "hosted" : "api";
  const published = { ...manifest, ...objectOf(manifest.publishConfig) };
  const fields = FIELDS.filter((key) => published[key] !== undefined);
  if (fields.length === 0) return hasOtherEntries ? [] : defaultEntries(project, home, kind);

  const targets = fields.flatMap((key) => {
    const paths = stringsIn([manifest[key], published[key]]).filter((it) => !/\.(json|css)$/.test(it));
    const files = paths.flatMap((path) => filesAt(project, home, path));
    return entryPoints(files, kind, `${key} in ${home.declaring(key)}`);
  });
  // The resolver can find a subpath's source where its target is not named like it.
  const subpaths = Object.keys(objectOf(manifest.exports)).filter((it) => /^\.\/[^*]*$/.test(it));
  const resolved = [...(targets.length === 0 ? ["."] : []), ...subpaths].flatMap((subpath) =>
    project.resolver.exportsOf(home, subpath),
  );
  return [...targets, ...entryPoints(resolved, kind, `${fields[0]} in ${home.path}`)];
}

function defaultEntries(project: Project, home: Package, kind: EntryPoint["kind"]): EntryPoint[] {
  if (!project.snapshot.files.has(home.path)) return [];
  return [
    ...entryPoints(filesAt(project, home, "index.js"), kind, `the default main in ${home.path}`),
    ...entryPoints(
      filesAt(project, home, "server.js"),
      "program",
      `the default start script in ${home.path}`,
    ),
  ];
}
