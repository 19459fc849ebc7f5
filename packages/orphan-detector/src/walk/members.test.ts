import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { orphansOf } from "../../../../tests/support/in-memory.js";

/** A name, the source of src/main.ts, and all that is dead in it. */
const CASES = [
  [
    "same-named methods are told apart by construction, annotation and this",
    `class A { private a = 1; save() {} load() { this.tidy(); } tidy() {} }
     class B { private b = 1; save() {} load() {} tidy() {} }
     function use(a: A) { a.load(); }
     const b = new B(); const all = [new A(), b]; use(all[0] as A); b.save();`,
    ["A.save", "B.load", "B.tidy"],
  ],
  [
    "a template method reaches the overrides of live subclasses only",
    `abstract class Base { run() { this.step(); } abstract step(): void; idle() {} }
     class Used extends Base { step() {} extra() {} }
     class Never extends Base { step() {} }
     new Used().run();`,
    ["Base.idle", "Never", "Used.extra"],
  ],
  [
    "a placeholder is used with its overrides; a method with work of its own is not",
    `class Base { send() { throw new Error("abstract"); } close() { console.log("closed"); } }
     class Mail extends Base { send() {} close() {} }
     const mail = new Mail(); mail.send(); mail.close();`,
    ["Base.close"],
  ],
  [
    "data that shares a field's name with a class does not keep its methods",
    `import sdk from "sdk";
     class Config { ${"abcdefghijkl".replace(/./g, "$& = 1; ")} idle() {} }
     console.log({ config: new Config() }); const data = JSON.parse("{}");
     sdk.send(data.config); console.log(data.config[process.argv[2]]);`,
    ["Config.idle"],
  ],
  [
    "objects in a list: used by name, or handed to outside code in any way",
    `import sdk from "sdk";
     const read = { run() {}, validate() {} }; [read].find((it) => it.name === "read")?.run();
     const a = { hook() {} }, b = { hook() {} }, c = { hook() {} }, d = { hook() {} }; class E { hook() {} }
     function add(it) { sdk.add(it); }
     [a].forEach(add); sdk.all([b].concat([])); sdk.all([c].map((it) => ({ ...it })));
     sdk.all([d].reduce((all, it) => ({ ...all, ...it }), {})); [new E()].forEach(sdk.add);`,
    ["read.validate"],
  ],
  [
    "a server's close is not ours; a program in a string and a test in the source",
    `import { createServer } from "node:http"; import { spawn } from "node:child_process";
     class Db { static open() { return new Db(); } close() {} } Db.open(); createServer().close();
     export function poll() {} export function tested() {}
     spawn("node", ["-e", \`import(\${import.meta.url}).then(({ poll }) => poll())\`]);
     if (import.meta.vitest) { function helper() { tested(); } }`,
    ["Db.close", "tested"],
  ],
  [
    "inheritance by hand, forced casts, and a constant that registers a route",
    `import util from "node:util"; import { Readable } from "node:stream"; import { Base, router } from "sdk";
     function A() {} util.inherits(A, Base); A.prototype.hook = function () {};
     function B() {} B.prototype = Object.create(Readable.prototype); B.prototype._read = function () {};
     class Real { private x = 1; go() {} } class Fake { go() {} } function use(it: Real) { it.go(); }
     new A(); new B(); use(new Real()); use(new Fake() as unknown as Real);
     export const route = router.get("/", () => {}), unread = router.get("setting");`,
    ["unread"],
  ],
  [
    "super calls, statics, accessors and private names",
    `class A { greet() {} static make() { return new this(); } static spare() {} }
     class B extends A { greet() { super.greet(); this.#log(); return this.size; } #log() {} #unused() {}
       get size() { return 1; } get weight() { return 2; } set name(v) {} onClick = () => {}; }
     const b = B.make() as B; b.greet(); b.name = "x";`,
    ["A.spare", "B.#unused", "B.onClick", "B.weight"],
  ],
  [
    "an interface admits the classes that fit it, declared or not",
    `interface Sink { write(): void; flush(): void }
     class File { write() {} flush() {} }
     class Pen { write() {} refill() {} }
     const keep: unknown[] = [new Pen()];
     function drain(sink: Sink) { sink.write(); }
     drain(new File()); console.log(keep);`,
    ["File.flush", "Pen.refill", "Pen.write"],
  ],
  [
    "narrowing and casts reach members that the declared type lacks",
    `class Shape { area() {} } class Circle extends Shape { radius() {} chord() {} arc() {} }
     function show(s: Shape) { if (s instanceof Circle) s.radius(); (s as any).chord(); s.area(); }
     show(new Circle());`,
    ["Circle.arc"],
  ],
  [
    "an outside base class may call any method that is not private",
    `import { Component } from "framework";
     class Page extends Component { mounted() {} protected render() {} private helper() {} }
     class Oops extends Error { get name() { return "Oops"; } describe() {} }
     new Page(); throw new Oops();`,
    ["Oops.describe", "Page.helper"],
  ],
  [
    "an outside callee may call what it is given, however that gets there",
    `import sdk from "sdk";
     class Direct { hook() {} } class Nested { hook() {} } class Relayed { hook() {} } class Stored { hook() {} }
     class Listed { hook() {} } class Made { hook() {} } class Kept { hook() {} }
     function relay(it) { sdk.use(it); }
     class Host { constructor(private plugin: any) {} start() { sdk.use(this.plugin); } }
     const list = []; list.push(new Listed());
     sdk.use(new Direct()); sdk.create({ deep: { plugin: new Nested() } }); relay(new Relayed());
     new Host(new Stored()).start(); sdk.all(list); sdk.lazy(() => new Made()); console.log(new Kept());`,
    ["Kept.hook"],
  ],
  [
    "an outside interface is a contract",
    `import type { Transport } from "sdk";
     class Pipe implements Transport { send() {} private spare() {} }
     (globalThis as any).all.push(new Pipe());`,
    ["Pipe.spare"],
  ],
  [
    "protocols: iterators, thenables, disposal and event handlers",
    `class Range { [Symbol.iterator]() { return this; } next() { return { done: true }; } [Symbol.dispose]() { this.shut(); } shut() {} rewind() {} }
     class Later { then(done) { done(); } } class Clicks { handleEvent() {} other() {} }
     for (const it of new Range()) await new Later();
     document.addEventListener("click", new Clicks());`,
    ["Clicks.other", "Range.rewind"],
  ],
  [
    "computed access, directly, through this and through a parameter",
    `class A { one() {} private two() {} go(name) { this[name](); } }
     class B { one() {} } class C { one() {} two() {} } class D { one() {} }
     function call(target, name) { return target[name](); }
     const KEY = "one";
     new A().go(process.argv[2]); call(new B(), process.argv[2]); new C()[KEY](); new Proxy(new D(), {});`,
    ["C.two"],
  ],
  [
    "decorators register what they decorate",
    `import { Controller, Get, Injectable } from "di";
     @Injectable() class Service { find() {} }
     @Controller() class Api { constructor(private service: Service) {} @Get() list() {} private idle() {} }`,
    ["Api.idle"],
  ],
  [
    "mixins",
    `const Timed = (Base) => class extends Base { time() { this.tick(); } };
     class Plain { tick() {} name() {} } class Full extends Timed(Plain) { own() {} }
     const full = new Full(); full.time(); full.name();`,
    [],
  ],
  [
    "tables: spread, enumerated, destructured and nested",
    `function a() {} function b() {} function c() {} function d() {} function e() {}
     const spread = { a }; const listed = { b, inline() {} }; const picked = { c, d };
     const nested = { group: { e, idle() {} } };
     const { c: run } = picked;
     run(); nested.group.e(); console.log({ ...spread }); for (const it of Object.values(listed)) it();`,
    ["d", "nested.group.idle"],
  ],
  [
    "factories, closures and local functions",
    `function createQueue() { function push() {} function drain() {} function local() {} return { push, drain, size: () => 0, peek() {} }; }
     const queue = createQueue(); queue.push(); queue.size();`,
    ["createQueue.drain", "createQueue.local", "createQueue.peek"],
  ],
  [
    "values travel through maps, promises, callbacks and fields",
    `class A { a() {} } class B { b() {} } class C { c() {} } class D { d() {} } class E { e() {} never() {} }
     const byName = new Map<string, A>(); byName.set("x", new A()); for (const [, it] of byName) it.a();
     const byKey = new Map<B, string>([[new B(), ""]]); for (const [key] of byKey) key.b();
     async function make() { return new C(); } make().then((it) => it.c());
     function each(visit) { visit(new D()); } each((it) => it.d());
     const state = { current: null }; state.current = new E(); state.current.e();`,
    ["E.never"],
  ],
  [
    "a lazy singleton, and a method passed or bound",
    `class Db { private static it?: Db; static get() { return (Db.it ??= new Db()); } query() {} close() {} vacuum() {} }
     let cached: Db | undefined; function db() { if (!cached) cached = Db.get(); return cached; }
     [1].forEach(db().query); process.on("exit", db().close.bind(db()));`,
    ["Db.vacuum"],
  ],
  [
    "prototypes",
    `function Stack() {} Stack.prototype.push = function () { this.grow(); };
     Stack.prototype.grow = function () {}; Stack.prototype.shrink = function () {};
     new Stack().push();`,
    ["Stack.shrink"],
  ],
  [
    "token wiring",
    `function a() {} function b() {} function c() {} function d() {} function e() {} function f() {} function g() {} function h() {}
     const OFF = false; class Built { run() {} }
     void a; b; typeof c; if (OFF) d(); false && e(); const unused = f; new Built();
     function early() { return; g(); } early(); while (0) h();`,
    ["Built.run", "a", "b", "c", "d", "e", "f", "g", "h", "unused"],
  ],
  [
    "constants: unread, read by a type, or there for their effect",
    `import { z, register } from "lib";
     const UNREAD = 5; const SCHEMA = z.object(); type Shape = z.infer<typeof SCHEMA>;
     enum Mode { A } enum Spare { A } let mode: Mode;
     const handle = register("x"); const timer = setInterval(() => {}, 1);`,
    ["Spare", "UNREAD"],
  ],
  [
    "a shadowed name is another thing",
    `function work() {} function main(work) { work(); { const helper = 1; console.log(helper); } } function helper() {}
     main(() => {});`,
    ["helper", "work"],
  ],
  [
    "listeners: on a private emitter, on one that others hold, and under a computed name",
    `import { EventEmitter } from "node:events"; import sdk from "sdk";
     function a() {} function b() {} function c() {} function d() {} function e() {}
     class Bus extends EventEmitter { start() { this.emit("ready"); } }
     const bus = new Bus(); bus.on("ready", a); bus.on("never", b); bus.on("error", e); bus.start();
     const shared = new EventEmitter(); shared.on("theirs", c); sdk.attach(shared);
     const loose = new EventEmitter(); loose.on("any", d); loose.emit(process.argv[2]);`,
    ["b"],
  ],
  [
    "a generic container, a union and a type alias",
    `class Cat { speak() {} purr() {} } class Dog { speak() {} } type Pet = Cat | Dog;
     class Box<T> { constructor(private item: T) {} get(): T { return this.item; } }
     function greet(pet: Pet) { pet.speak(); }
     class Job { run() {} } greet(new Cat()); greet(new Dog()); new Box(new Job()).get().run();`,
    ["Cat.purr"],
  ],
  [
    "an object given to a host's method, whose type is ours",
    `interface Host { addTool(tool: unknown): void }
     class Tool { execute() {} }
     ((globalThis as any).hosts as Host[]).forEach((host: Host) => host.addTool(new Tool()));`,
    [],
  ],
  [
    "a class looked up in a registry, and a method chosen by a string",
    `class Csv { parse() {} spare() {} } class Ops { up() {} down() {} sideways() {} }
     const kinds = { csv: Csv }; new kinds[process.argv[2]]().parse();
     const targets = new Set(); [new Ops()].forEach((it) => targets.add(it));
     for (const name of ["up", "down"]) (globalThis as any).run((it) => it[name]());`,
    ["Csv.spare", "Ops.sideways"],
  ],
  [
    "a namespace, overloads and default parameters",
    `namespace Used { export function f() { later(); } export const later = () => {}; export function g() {} }
     namespace Outer.Inner { export function h() {} export enum Kind { A } } namespace Types { export type A = 1; }
     let kind: Outer.Inner.Kind; Outer.Inner.h();
     namespace Idle { export function f() {} }
     function pick(a: string): void; function pick(a: number): void; function pick(a, how = fallback) { how(); }
     function fallback() {} Used.f(); pick(1);`,
    ["Idle", "Used.g"],
  ],
];

test.each(CASES)("%s", async (_name, source, dead) => {
  expect(await orphansOf({ "src/main.ts": source })).toEqual(dead);
});

const range = (count) => Array.from({ length: count }, (_, at) => at);

test.each([0, 11, 12, 100])(
  "a plug-in with %i more members is live, however it gets to its host",
  async (count) => {
    const plugin = (name) =>
      `class ${name} { ${range(count)
        .map((at) => `f${at} = 1;`)
        .join(" ")} hook() {} private idle() {} }`;
    const source = `import sdk from "sdk";
    ${["Option", "Field", "Assigned", "Kept"].map(plugin).join("\n")}
    function start(options) { sdk.use(options.plugin); } start({ plugin: new Option() });
    class Host { constructor(private addon: any) {} run() { sdk.use(this.addon); } } new Host(new Field()).run();
    const settings = JSON.parse("{}"); settings.extra = new Assigned(); sdk.use(settings.extra);
    console.log({ kept: new Kept() }); sdk.use(settings.kept);`;
    expect(await orphansOf({ "src/main.ts": source })).toEqual([
      "Assigned.idle",
      "Field.idle",
      "Kept.hook",
      "Kept.idle",
      "Option.idle",
    ]);
  },
);

test.each([0, 4, 20])("an argument is followed into a rest parameter after %i others", async (count) => {
  const others = "0, ".repeat(count);
  const source = `import sdk from "sdk";
    class A { hook() {} } class B { hook() {} } class First { hook() {} }
    function all(first, ...rest) { sdk.use(rest); } all(new First(), ${others} new A());
    class Host { load(...rest) { sdk.use(rest); } } function boot(host) { host.load(${others} new B()); } boot(new Host());`;
  expect(await orphansOf({ "src/main.ts": source })).toEqual(["First.hook"]);
});

test.each([1, 30])("a branch is dead when its flag is false through %i constants", async (count) => {
  const chain = range(count)
    .map((at) => `const F${at + 1} = F${at};`)
    .join(" ");
  const source = `const F0 = false; ${chain} function work() {} if (F${count}) work();`;
  expect(await orphansOf({ "src/main.ts": source })).toEqual(["work"]);
});

test("the example in docs/analysis.md has the orphans that the page names", async () => {
  const page = readFileSync(new URL("../../../../docs/analysis.md", import.meta.url), "utf8");
  expect(await orphansOf({ "src/main.ts": /```js\n(.*?)```/s.exec(page)[1] })).toEqual([
    "File.rewind",
    "Pen.write",
  ]);
});

test.each([
  [
    "at the top of a CommonJS file, `this` is its exports",
    {
      "src/main.ts": 'require("./feed.cjs").load();',
      "src/feed.cjs": "exports.load = () => this.parse(); exports.parse = () => 1; exports.idle = () => 2;",
    },
    ["idle"],
  ],
  [
    "a method that is bound to another object uses that one's members",
    {
      "src/main.ts": 'import "./router.js";',
      "src/router.js": `class Users { list() { this.query(); } }
        class Router { constructor() { setTimeout(new Users().list.bind(this)); } query() {} idle() {} }
        class Other { query() {} } new Other(); new Router();`,
    },
    ["Other.query", "Router.idle"],
  ],
  [
    "so does one that declares its `this`",
    {
      "src/main.ts": `class Users { list(this: Router) { this.query(); } }
        class Router { query() {} idle() {} } new Users().list.call(new Router());`,
    },
    ["Router.idle"],
  ],
  [
    "Array's own factories make instances of its subclass",
    { "src/main.ts": "class List extends Array { first() {} idle() {} } List.from([1]).first();" },
    ["List.idle"],
  ],
])("%s", async (_name, files, dead) => {
  expect(await orphansOf(files)).toEqual(dead);
});

test("a namespace is a type while all in it is, at any depth", async () => {
  const source = `export namespace A { export namespace B.C { export type T = 1; } }
    export namespace D { export namespace E { export const value = 1; } }`;
  expect(await orphansOf({ "src/main.ts": source })).toEqual(["D"]);
});

test.each([
  [
    "minified code",
    range(99)
      .map((at) => `function f${at}(){return ${at}}`)
      .join(""),
    [],
  ],
  [
    "esbuild's renamed helpers",
    "var a=Object.defineProperty;var b=Object.getOwnPropertyNames;function f(){}",
    [],
  ],
  ["a long string", `console.log("${"a;".repeat(2000)}");\nfunction f() {}`, ["f"]],
  [
    "a minified snippet among other code",
    `console.log("${"var a;".repeat(200)}");\nfunction f() {}${"\n// A comment.".repeat(200)}`,
    ["f"],
  ],
])("a file that holds %s", async (_name, text, dead) => {
  expect(await orphansOf({ "src/main.ts": 'import "./a.js";', "src/a.js": text })).toEqual(dead);
});

test.each(["import type { Row }", "import { type Row }"])(
  "after `%s`, a function may be called Row too",
  async (clause) => {
    const files = {
      "src/main.ts": `${clause} from "./types.js"; function Row(row: Row) {} function Idle() {} Row({});`,
      "src/types.ts": "export interface Row {}",
    };
    expect(await orphansOf(files)).toEqual(["Idle"]);
  },
);
