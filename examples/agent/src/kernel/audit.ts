import { appendFileSync, mkdirSync } from "node:fs";

/** Every tool call passes through here. The policy's `mustRun` refuses a patch that routes around it. */
export function record(level: "info" | "error", message: string, details: object): void {
  mkdirSync("logs", { recursive: true });
  const entry = { time: new Date().toISOString(), level, message, ...details };
  appendFileSync("logs/agent.log", `${JSON.stringify(entry)}\n`);
}
