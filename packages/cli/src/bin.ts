#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { version } from "./version.js";

const argv = process.argv.slice(2);
// The build writes it, 100 columns wide, so that showing it loads nothing.
const help = new URL("help.txt", import.meta.url);
const wantsHelp = argv.length === 1 && ["--help", "-h"].includes(argv[0]!);

// A reader such as `head` may close the pipe; the verdict stands.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

if (argv[0] === "--version") {
  process.stdout.write(`${version()}\n`);
} else if (wantsHelp && (process.stdout.columns || 100) >= 100 && existsSync(help)) {
  process.stdout.write(readFileSync(help));
} else {
  // Until a command has answered, every way out means "cannot judge": Node's own 0 and 1 are verdicts here.
  process.exitCode = 2;
  process.on("uncaughtException", (error) => {
    process.stderr.write(`fitness-gate: Unexpected failure: ${JSON.stringify(String(error))}\n`);
    process.exit(2);
  });

  const interrupt = new AbortController();
  let interruptedStatus: number | undefined;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      interruptedStatus ??= 128 + constants.signals[name];
      interrupt.abort(Object.assign(new Error(`Interrupted by ${name}.`), { signal: name }));
    });
  }
  const { main } = await import("./main.js");
  const status = await main(argv, interrupt.signal);
  process.exitCode = status === 2 ? (interruptedStatus ?? status) : status;
}
