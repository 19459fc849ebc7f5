// A process may give its child an environment of its own. These put back what has the child measured.
import childProcess = require("node:child_process");
import path = require("node:path");

const { NODE_V8_COVERAGE, FITNESS_GATE_COVERAGE, FITNESS_GATE_RUN, DENO_V8_FLAGS, DENO_DIR } = process.env;
const dumps = NODE_V8_COVERAGE ?? FITNESS_GATE_COVERAGE;
const preload = path.join(__dirname, "preload.cjs");
const nodeOption = `--require ${JSON.stringify(preload)}`;
const bunOption = process.env.FITNESS_GATE_BUN_OPTION;

function withCoverage(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    DENO_DIR,
    ...env,
    NODE_OPTIONS: including(nodeOption, env.NODE_OPTIONS, " "),
    BUN_OPTIONS: including(bunOption, env.BUN_OPTIONS, " "),
    DENO_V8_FLAGS: including(DENO_V8_FLAGS, env.DENO_V8_FLAGS, ","),
    NODE_V8_COVERAGE: dumps,
    FITNESS_GATE_BUN_OPTION: bunOption,
    FITNESS_GATE_RUN,
  };
}

function including(own = "", given = "", separator: string): string {
  return given.includes(own) ? given : [own, given].filter(Boolean).join(separator);
}

/** For `node:child_process`. */
function followChildren(): void {
  type Spawn = (this: unknown, options: { envPairs?: string[] }) => unknown;
  const prototype = childProcess.ChildProcess.prototype as unknown as { spawn: Spawn };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const pairs = (options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2) as [string, string]);
    const env = Object.entries(withCoverage(Object.fromEntries(pairs)));
    return spawn.call(this, { ...options, envPairs: env.map((pair) => pair.join("=")) });
  };
  const synchronous = childProcess as unknown as Record<string, (...args: unknown[]) => unknown>;
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    const original = synchronous[name]!;
    synchronous[name] = (...args) => {
      const at = args.findIndex((it) => typeof it === "object" && it !== null && !Array.isArray(it));
      const options = args[at] as { env?: NodeJS.ProcessEnv } | undefined;
      const patched = { ...options, env: withCoverage(options?.env ?? process.env) };
      return original(...(at === -1 ? [...args.filter(Boolean), patched] : args.with(at, patched)));
    };
  }
}

export = { dumps, preload, followChildren, withCoverage };
