import { readFileSync, writeFileSync } from "node:fs";
import type { Job } from "./job.mjs";
import { keyVariableOf, PLACEHOLDER_KEY } from "./model-stub.mjs";

/** These tell a program that nobody is watching. Under `CI`, Ink draws nothing until it exits. */
const UNATTENDED = { CI: "true", NO_COLOR: "1" };

/** Puts the port and the model's address, which only the driver knows, into the command and the seeded files. */
export function prepareProgram(
  { line, env: own, server, model, terminal }: Job,
  port: number,
  modelUrl: string | undefined,
): { line: string; env: NodeJS.ProcessEnv } {
  const fill = (text: string): string => (modelUrl ? text.replaceAll("{modelUrl}", modelUrl) : text);
  const env = { ...process.env };
  for (const [name, value] of Object.entries(UNATTENDED))
    if (terminal && env[name] === value) delete env[name];
  for (const [name, value] of Object.entries(own)) env[name] = fill(value);
  if (server) env[server.variable] = String(port);
  for (const variable of model?.variables ?? []) {
    env[variable] = modelUrl;
    env[keyVariableOf(variable)] ??= PLACEHOLDER_KEY;
  }
  for (const file of model?.files ?? []) writeFileSync(file, fill(readFileSync(file, "utf8")));
  return { line: fill(server ? line.replaceAll("{port}", String(port)) : line), env };
}
