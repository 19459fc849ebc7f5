// Usage: node bench/startup.mjs
// Times --version and --help beside an empty Node process, and exits 1 when one takes over three times as long.
import { fileURLToPath } from "node:url";
import { median, timeProcess } from "./timing.mjs";

const BIN = fileURLToPath(new URL("../packages/cli/dist/bin.js", import.meta.url));
const COMMANDS = { "node -e 0": ["-e", "0"], "--version": [BIN, "--version"], "--help": [BIN, "--help"] };

const times = Object.values(COMMANDS).map(() => []);
for (let round = 0; round < 31; round++) {
  for (const [at, args] of Object.values(COMMANDS).entries())
    times[at].push(timeProcess([process.execPath, ...args], ".").ms);
}
for (const [at, name] of Object.keys(COMMANDS).entries()) {
  const ratio = median(times[at]) / median(times[0]);
  console.log(`${name.padEnd(10)} ${median(times[at])} ms  ${ratio.toFixed(2)}`);
  if (ratio > 3) process.exitCode = 1;
}
