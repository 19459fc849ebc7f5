import { expect, test } from "vitest";
import { findOrphans } from "fitness-gate/orphan-detector";
import { makeRepo } from "../support/index.js";
import { placeOf } from "./support.js";

const CONTRACTS = {
  "an interface": ["export interface Store { load(): number; vacuum(): void; peek?(): void }", "implements"],
  "an interface's base": [
    "interface Tidy { vacuum(): void }\nexport interface Store extends Tidy { load(): number; peek?(): void }",
    "implements",
  ],
  "an abstract class": [
    "export abstract class Store { abstract load(): number; abstract vacuum(): void }",
    "extends",
  ],
};

const main = (...uses) =>
  `import { Disk } from "./disk.js";\nimport { Memory } from "./memory.js";\n${uses.join("\n")}`;

function project([contract, relation]) {
  const store = (name, more = "") => `import { Store } from "./store.js";
    export class ${name} ${relation} Store { load() { return 1; } vacuum() { compact${name}(); } ${more} }
    function compact${name}() { console.log("${name}"); }`;
  const repo = makeRepo({
    "package.json": { type: "module", bin: "src/main.ts" },
    "src/main.ts": 'import { Disk } from "./disk.js";\nnew Disk().load();',
    "src/store.ts": contract,
    "src/disk.ts": store("Disk", "peek() {}"),
  });
  const judge = async (files) => {
    const { findings } = await findOrphans({ cwd: repo.dir, base: "HEAD~1", head: repo.commit(files) });
    return findings.map((it) => `${it.severity} ${placeOf(it)}`);
  };
  return { repo, store, judge };
}

test.each(Object.entries(CONTRACTS))(
  "a method that %s requires, and that nobody calls",
  async (_, contract) => {
    const { repo, store, judge } = project(contract);
    const { findings } = await findOrphans({ cwd: repo.dir });
    const fixes = Object.fromEntries(findings.map(({ symbol, fix }) => [symbol, fix]));
    expect(fixes["Disk.vacuum"]).toContain("A type in src/store.ts requires it");
    expect(fixes["Disk.peek"]).not.toContain("requires");

    const added = {
      "src/main.ts": main("new Disk().load();", "new Memory().load();"),
      "src/memory.ts": store("Memory", "peek() {}"),
    };
    expect(await judge(added)).toEqual([
      "note src/memory.ts#Memory.vacuum",
      "reject src/memory.ts#Memory.peek",
      "note src/memory.ts#compactMemory",
    ]);
  },
);

test("a required method is the patch's orphan when the requirement is new, in use, or was in use", async () => {
  const { store, judge } = project(CONTRACTS["an interface"]);
  const uses = ["new Disk().load();", "new Memory().load();"];
  const inUse = { "src/main.ts": main(...uses, "new Disk().vacuum();"), "src/memory.ts": store("Memory") };
  expect(await judge(inUse)).toContain("reject src/memory.ts#Memory.vacuum");
  expect(await judge({ "src/main.ts": main(...uses) })).toContain("reject src/disk.ts#Disk.vacuum");
  const widened = {
    "src/store.ts": CONTRACTS["an interface"][0].replace("{", "{ sync(): void;"),
    "src/disk.ts": store("Disk", "peek() {} sync() {}"),
    "src/memory.ts": store("Memory", "sync() {}"),
  };
  expect(await judge(widened)).toEqual(["reject src/disk.ts#Disk.sync", "reject src/memory.ts#Memory.sync"]);
});

test("a function that only a type is made from is an orphan, and its fix names that type's file", async () => {
  const repo = makeRepo({
    "package.json": { type: "module", bin: "src/main.ts" },
    "src/main.ts": `import { run, type far } from "./tools.js";
      const options: ReturnType<typeof far> = {};
      run(options);`,
    "src/tools.ts": `function near() { return {}; }
      export function far() { return {}; }
      export function alone() { return {}; }
      export function run(options: ReturnType<typeof near>) { console.log(options); }`,
  });
  const { findings } = await findOrphans({ cwd: repo.dir });
  const { near, far, alone } = Object.fromEntries(findings.map((it) => [it.symbol, it]));
  expect(near.message).toContain("only by types (src/tools.ts)");
  expect(near.fix).toContain("A type in src/tools.ts requires it");
  expect(far.fix).toContain("A type in src/main.ts requires it");
  expect(alone.fix).not.toContain("requires");
});
