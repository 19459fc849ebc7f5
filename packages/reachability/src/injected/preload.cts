// Every Node, Bun and Deno process of a scenario loads this first.
import type { ProbeEvent } from "./job.mjs" with { "resolution-mode": "import" };

interface DenoGlobals {
  Deno: {
    mainModule: string;
    build: { standalone: boolean };
    execPath(): string;
    permissions: { querySync(permission: { name: string }): { state: string } };
    Command: new (program: unknown, options?: { clearEnv?: boolean; env?: NodeJS.ProcessEnv }) => object;
  };
  addEventListener(type: string, listener: () => void): void;
}

if ("Deno" in globalThis) watchDeno(globalThis as unknown as DenoGlobals);
else if ("Bun" in globalThis) require("./bun.cjs");
else require("./node.cjs");

/**
 * A Deno program may have no permission to write a file, or to read a second one of ours. But V8 logs the name of
 * each script that it compiles, so an empty script carries each event, as it does for a probe.
 */
function watchDeno(globals: DenoGlobals): void {
  const { Deno } = globals;
  const { Script } = process.getBuiltinModule("node:vm");
  const record = (...[kind, value]: ProbeEvent): unknown =>
    new Script("", { filename: `fitness-gate:${kind} ${encodeURIComponent(value)}` });
  record("main", Deno.build.standalone ? Deno.execPath() : Deno.mainModule);
  // Neither a timer nor `unload` fires after an exception that ends the process.
  for (const type of ["error", "unhandledrejection"]) {
    globals.addEventListener(type, () => {
      record("uncaught", "");
      setTimeout(() => record("survived", ""));
    });
  }
  globals.addEventListener("unload", () => record("survived", ""));

  if (["env", "read"].some((name) => Deno.permissions.querySync({ name }).state !== "granted")) return;
  const { followChildren, withCoverage } = require("./children.cjs") as typeof import("./children.cjs");
  followChildren();
  Deno.Command = class Command extends Deno.Command {
    constructor(...[program, options]: ConstructorParameters<typeof Deno.Command>) {
      super(program, options?.clearEnv ? { ...options, env: withCoverage(options.env ?? {}) } : options);
    }
  };
}
