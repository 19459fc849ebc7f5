import { expect, test } from "vitest";
import { tempDir, writeFiles } from "../../../../tests/support/index.js";
import { readProbedProcesses } from "./logs.js";

const read = (files) => readProbedProcesses(writeFiles(tempDir(), files));
const v8Log = (...names) =>
  ["v8-version,15,0", ...names.map((name, id) => `script-details,${id},${name},0,0,`), ""].join("\n");

test("the threads of a Deno process are one, and a task runner is none", () => {
  const processes = read({
    "isolate-0x2-7-deno-7-20.log": v8Log("file:///app/worker.ts", "fitness-gate:probe b"),
    "isolate-0x9-7-deno-7-10.log": v8Log(String.raw`file:///app/a\x2C\xe9\u4e2d.ts`, "fitness-gate:probe a"),
    "isolate-0x1-6-deno-6-5.log": v8Log("ext:core"),
  });
  expect(processes).toMatchObject([{ runtime: "Deno", main: "file:///app/a,é中.ts", fired: ["a", "b"] }]);
});

test.each([
  ["main %2Fa%0Ab.ts\n", { main: "/a\nb.ts", crashed: false }],
  ["main \nuncaught \n", { main: undefined, crashed: true }],
  ["main a\nuncaught \nsurvived \n", { crashed: false }],
])("Bun's log %j", (log, process) => {
  expect(read({ "bun-1.log": log })).toMatchObject([process]);
});

test.each([
  ["bun-1.log", ""],
  ["bun-1.log", "main a\nprobe fg0"],
  ["bun-1.log", "probe a\n"],
  ["bun-1.log", "main %\n"],
  ["bun-1.log", "main a\n\0\0\n"],
  ["deno-1-1.log", v8Log("file:///a.ts").slice(0, -1)],
  ["deno-1-1.log", "script-details,1,file:///a.ts,0,0,\n"],
])("%s is damaged when it holds %j", (name, text) => {
  expect(() => read({ [name]: text })).toThrow(`${name} cut short or damaged`);
});
