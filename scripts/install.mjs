// Puts the repository around the current directory under the gate: copies this clone into it as a tarball, adds
// that with the project's own package manager, and runs `init`. Afterwards the project no longer needs this clone.
// Usage: node install.mjs [the options of init]
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

const GATE = fileURLToPath(new URL("..", import.meta.url));
const TARBALL = ".fitness-gate/fitness-gate.tgz";
const USAGE = `Usage: node install.mjs [--key FILE] [any other option of \`fitness-gate init\`, but --dry-run]
Run it in your repository, in the folder that holds package.json.`;

/** Each manager's words for adding a development dependency, at the root of a workspace too. */
const ADD = {
  npm: () => ["install", "--save-dev"],
  pnpm: (folder) => ["add", "--save-dev", ...(existsSync(join(folder, "pnpm-workspace.yaml")) ? ["-w"] : [])],
  yarn: (folder) => ["add", "--dev", ...(isYarnClassic(folder) ? ["--ignore-workspace-root-check"] : [])],
  bun: () => ["add", "--dev"],
};

function stop(message) {
  console.error(`fitness-gate: ${message}`);
  process.exit(2);
}

function start(program, args, options) {
  // On Windows a package manager is a batch file, which only a shell can start.
  return process.platform === "win32" && program in ADD
    ? spawnSync([program, ...args.map((it) => `"${it}"`)].join(" "), { ...options, shell: true })
    : spawnSync(program, args, options);
}

/** Standard output is left to `init`, which may be asked for JSON. */
function run(program, args, cwd) {
  const { status, error } = start(program, args, { cwd, stdio: ["inherit", 2, 2] });
  if (status === 0) return;
  const cause = error ? `could not be started (${error.message})` : "failed";
  throw new Error(`\`${program} ${args.join(" ")}\` ${cause}. Fix that, then run this again.`);
}

function isYarnClassic(cwd) {
  return start("yarn", ["--version"], { cwd, encoding: "utf8" }).stdout?.startsWith("1.");
}

/** The nearest folder with a lockfile, which is a workspace's root; else the nearest with a package.json. */
function findProject(root, lockfiles) {
  const folders = [process.cwd()];
  while (relative(root, folders.at(-1)) !== "") folders.push(dirname(folders.at(-1)));
  const packages = folders.filter((it) => existsSync(join(it, "package.json")));
  return packages.find((it) => lockfiles.some((name) => existsSync(join(it, name)))) ?? packages[0];
}

async function install(initArgs) {
  run(process.execPath, [join(GATE, "scripts/build.mjs")], GATE);
  const core = await import("#core");
  const { choosePackageManager } = await import("#setup");
  const repository = await core.openRepository(process.cwd());
  const { root } = repository;
  if (relative(root, GATE) === "") stop(`This is the gate's own clone.\n${USAGE}`);
  const folder = findProject(root, core.LOCKFILES) ?? stop(`There is no package.json here.\n${USAGE}`);
  const manifest = join(folder, "package.json");
  const packageJson = core.parsePackageJson(readFileSync(manifest)) ?? stop(`${manifest} is not valid JSON.`);
  const { name: manager } = choosePackageManager(packageJson, (name) => existsSync(join(folder, name)));

  const tarball = await core.withTempDir("pack", async (directory) => {
    run("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", directory], GATE);
    const packed = readdirSync(directory).find((name) => name.endsWith(".tgz"));
    return readFileSync(join(directory, packed));
  });
  // Package managers remember a tarball by its path, and would keep the old content.
  const present = await core.readIfPresent(join(root, TARBALL));
  const isProduction = "fitness-gate" in packageJson.dependencies;
  const isListed = isProduction || "fitness-gate" in packageJson.devDependencies;
  const [add, development, ...flags] = ADD[manager](folder);
  if (isListed && present?.equals(tarball) === false)
    run(manager, ["remove", ...flags, "fitness-gate"], folder);
  await core.writeAtomically(join(root, TARBALL), tarball);
  // The usual .gitignore of a Node project lists *.tgz.
  if (await repository.text(["check-ignore", TARBALL], { allow: [1] })) {
    const ignores = join(root, dirname(TARBALL), ".gitignore");
    const before = (await core.readIfPresent(ignores))?.toString() ?? "";
    await core.writeAtomically(ignores, `${before}\n!*.tgz\n`.trimStart());
  }
  const path = relative(folder, join(root, TARBALL)).replaceAll(sep, "/");
  const specifier = `fitness-gate@file:${path.startsWith("../") ? path : `./${path}`}`;
  run(manager, [add, ...(isProduction ? [] : [development]), ...flags, specifier], folder);

  // With Plug'n'Play there is no node_modules, and only Yarn can start a package.
  const [program, ...launch] = existsSync(join(folder, ".pnp.cjs"))
    ? ["yarn", "run", "--binaries-only", "fitness-gate"]
    : [process.execPath, installedCommand(folder)];
  const args = [...launch, "init", "--cwd", process.cwd(), ...initArgs];
  return start(program, args, { cwd: folder, stdio: "inherit" }).status ?? 2;
}

/** A workspace's packages may be installed in a folder above it. */
function installedCommand(folder) {
  const manifest = createRequire(join(folder, "package.json")).resolve("fitness-gate/package.json");
  return join(dirname(manifest), "packages/cli/dist/bin.js");
}

const initArgs = process.argv.slice(2);
if (initArgs.includes("--help")) console.log(USAGE);
else if (initArgs.includes("--dry-run"))
  stop(
    "Installing writes files. For a preview, run `npm start -- init --dry-run --cwd REPOSITORY` in the gate's clone.",
  );
else
  process.exitCode = await install(initArgs).catch(({ message, remedy = "" }) =>
    stop(`${message} ${remedy}`.trim()),
  );
