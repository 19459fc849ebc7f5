// knip and fallow, which are installed apart from the project: npm install --prefix DIR knip@6.56 fallow@3.54 typescript@5
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";

export const QUIET = { FALLOW_TELEMETRY: "off", DO_NOT_TRACK: "1", NO_COLOR: "1" };

export const peerProgram = (peers, name) => resolve(join(peers, "node_modules/.bin", name));

function runJson(program, args, cwd) {
  const { stdout, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...QUIET },
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  if (error) throw error;
  // A tool that fails on a project has reported nothing.
  return stdout.includes("{") ? JSON.parse(stdout.slice(stdout.search(/^\{/m))) : {};
}

/** Each tool's unused files, exports and members in a directory, as `{ file, symbol }`. */
export const PEERS = {
  knip: (peers, cwd) =>
    (runJson(peerProgram(peers, "knip"), ["--production", "--reporter", "json"], cwd).issues ?? []).flatMap(
      ({ file, files = [], exports = [] }) => [
        ...files.map(() => ({ file })),
        ...exports.map(({ name }) => ({ file, symbol: name })),
      ],
    ),
  fallow(peers, cwd) {
    const report = runJson(
      peerProgram(peers, "fallow"),
      ["dead-code", "--production", "--no-cache", "--format", "json"],
      cwd,
    );
    return [
      ...(report.unused_files ?? []).map(({ path }) => ({ file: path })),
      ...(report.unused_exports ?? []).map(({ path, export_name }) => ({ file: path, symbol: export_name })),
      ...(report.unused_class_members ?? []).map((it) => ({
        file: it.path,
        symbol: `${it.parent_name}.${it.member_name}`,
      })),
    ];
  },
};
