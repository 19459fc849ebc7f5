import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { mergeGroupOn } from "../project/support.js";
import { workflowCommands } from "../reports/support.js";
import { governedRepo, makeRepo, must, ROOT, run, tempDir, writeFiles } from "../support/index.js";

const ZEROS = "0".repeat(40);
const read = (path) => readFileSync(join(ROOT, path), "utf8");

let workspace, first, tip, good, bad, later;
/** A package that npm can install offline, and that starts this build of the gate. */
let standIn;

beforeAll(() => {
  const origin = governedRepo({}, { kernel: ["prompt.md"] });
  first = origin.git("rev-parse", "HEAD");
  bad = origin.commit({ "prompt.md": "Unsigned." });
  later = origin.commit({ "b.txt": "b" });
  origin.branch("good", "main");
  good = origin.commit({ "a.txt": "a", ".npmrc": "dry-run=true\n" });
  origin.git("checkout", "--quiet", "main");
  tip = origin.commit({ "c.txt": "c" });
  workspace = tempDir();
  must("git", ["clone", "--quiet", origin.dir, workspace]);
  must("git", ["checkout", "--quiet", "--detach", good], { cwd: workspace });
  standIn = writeFiles(tempDir(), {
    "package.json": { name: "fitness-gate", version: "1.0.0", type: "module" },
    "packages/cli/dist/bin.js": `import ${JSON.stringify(join(ROOT, "packages/cli/dist/bin.js"))};`,
    "hooks/ci/judge.sh": read("hooks/ci/judge.sh"),
  });
});

describe("the GitHub Action", () => {
  /** Runs action.yml's step as the runner would, with its expressions filled from the event. */
  async function act(name, { sha, ref = "refs/heads/main", event = {}, inputs = {}, env: extra }) {
    const action = parse(read("action.yml"));
    const context = { github: { event: { repository: { default_branch: "main" }, ...event } }, inputs: {} };
    const fill = (text) =>
      text.replace(
        /\$\{\{ (\S+) \}\}/g,
        (_, path) => path.split(".").reduce((at, key) => at?.[key], context) ?? "",
      );
    const given = { only: "kernel,patch", ...inputs };
    for (const [key, input] of Object.entries(action.inputs))
      context.inputs[key] = given[key] ?? fill(input.default);
    const [step] = action.runs.steps;
    const temp = tempDir();
    const env = {
      ...Object.fromEntries(Object.entries(step.env).map(([key, value]) => [key, fill(value)])),
      CI: "true",
      GITHUB_EVENT_NAME: name,
      GITHUB_SHA: sha,
      GITHUB_REF: ref,
      GITHUB_WORKSPACE: workspace,
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_OUTPUT: join(temp, "output"),
      RUNNER_TEMP: temp,
      ...extra,
    };
    const result = await run("bash", ["-eo", "pipefail", "-c", step.run], { cwd: env.GITHUB_WORKSPACE, env });
    const verdict = /verdict=(\w+)/.exec(readFileSync(env.GITHUB_OUTPUT, "utf8"))[1];
    return { ...result, verdict, commands: workflowCommands(result.stdout) };
  }
  const pull = (head, base = tip) => ({
    sha: tip,
    event: { pull_request: { head: { sha: head }, base: { sha: base } } },
  });

  test("a pull request is judged against the protected branch, whatever it targets", async () => {
    expect(await act("pull_request", pull(good))).toMatchObject({ status: 0, verdict: "approve" });
    const refused = await act("pull_request", pull(later, bad));
    expect(refused).toMatchObject({ status: 1, verdict: "reject" });
    expect(refused.commands[0]).toMatchObject({ name: "error", file: "prompt.md" });
  });

  test("a merge group is judged with the entries ahead of it", async () => {
    const event = { merge_group: { base_sha: bad, head_sha: later } };
    expect(
      (await act("merge_group", { sha: later, ref: "refs/heads/gh-readonly-queue/main/x", event })).verdict,
    ).toBe("reject");
  });

  test("a push to the protected branch is judged against the tip before it", async () => {
    const { verdict, stdout } = await act("push", { sha: tip, event: { before: first } });
    expect([verdict, stdout]).toEqual([
      "approve",
      expect.stringContaining(`${first.slice(0, 9)}..${tip.slice(0, 9)}`),
    ]);
  });

  test("a push to a side branch is never judged against its old tip", async () => {
    const push = (sha, before) => act("push", { sha, ref: "refs/heads/side", event: { before } });
    expect((await push(later, bad)).verdict).toBe("reject");
    expect((await push(good, ZEROS)).verdict).toBe("approve");
  });

  test("a forced push to the protected branch is rejected, whether or not the old tip is known", async () => {
    for (const before of [good, "1".repeat(40)]) {
      expect(await act("push", { sha: tip, event: { before } })).toMatchObject({
        verdict: "reject",
        stderr: expect.stringContaining("dropped"),
      });
    }
  });

  test("a new protected branch needs a signed first policy", async () => {
    expect((await act("push", { sha: first, event: { before: ZEROS } })).verdict).toBe("approve");
    const unsigned = makeRepo({
      ".fitness-gate/policy.json": { version: 1 },
      ".fitness-gate/allowed_signers": readFileSync(join(workspace, ".fitness-gate/allowed_signers")),
    });
    const push = {
      sha: unsigned.git("rev-parse", "HEAD"),
      event: { before: ZEROS },
      env: { GITHUB_WORKSPACE: unsigned.dir },
    };
    expect(await act("push", push)).toMatchObject({ verdict: "reject", commands: [] });
  });

  test("a new protected branch cannot pass as a proposal by naming another", async () => {
    const unsigned = makeRepo({
      ".fitness-gate/policy.json": { version: 1, branch: "elsewhere" },
      ".fitness-gate/allowed_signers": readFileSync(join(workspace, ".fitness-gate/allowed_signers")),
    });
    const push = { sha: unsigned.git("rev-parse", "HEAD"), event: { before: ZEROS } };
    expect((await act("push", { ...push, env: { GITHUB_WORKSPACE: unsigned.dir } })).verdict).toBe("reject");
  });

  test("the package input is installed without the judged tree's .npmrc", async () => {
    expect((await act("pull_request", { ...pull(good), inputs: { package: standIn } })).verdict).toBe(
      "approve",
    );
  });

  test("it cannot judge from inside the tree, without history, or with the repository's secrets", async () => {
    const shallow = tempDir();
    must("git", ["clone", "--quiet", "--depth=1", `file://${workspace}`, shallow]);
    const cases = [
      ["pull_request", { env: { GITHUB_WORKSPACE: ROOT } }, "part of the tree"],
      ["pull_request", { env: { GITHUB_WORKSPACE: shallow } }, "fetch-depth: 0"],
      ["pull_request_target", { inputs: { only: "" } }, "must not run the patch"],
      ["push", { event: { deleted: true } }, "deletes a ref"],
      ["schedule", {}, "has no patch"],
    ];
    for (const [name, settings, message] of cases) {
      const { status, verdict, stdout, stderr } = await act(name, { ...pull(good), ...settings });
      expect([status, verdict, stdout + stderr]).toEqual([2, "error", expect.stringContaining(message)]);
    }
  });
});

test("the GitLab job judges a merge request and a push, and refuses a fork's pipeline", async () => {
  const [script] = parse(read("hooks/ci/gitlab-ci.yml"))["fitness-gate"].script;
  const job = async (variables) => {
    const env = {
      GATE_PACKAGE: standIn,
      GATE_BRANCH: "main",
      GATE_ONLY: "kernel",
      CI_PROJECT_ID: "1",
      ...variables,
    };
    return (await run("sh", ["-c", script], { cwd: workspace, env })).status;
  };
  expect(
    await job({ CI_MERGE_REQUEST_PROJECT_ID: "1", CI_COMMIT_SHA: later, CI_COMMIT_BEFORE_SHA: ZEROS }),
  ).toBe(1);
  expect(await job({ CI_COMMIT_BRANCH: "main", CI_COMMIT_SHA: tip, CI_COMMIT_BEFORE_SHA: first })).toBe(0);
  expect(await job({ CI_MERGE_REQUEST_PROJECT_ID: "2", CI_COMMIT_SHA: good })).toBe(2);
  const request = { CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: good, CI_COMMIT_SHA: later };
  expect(await job({ ...request, CI_MERGE_REQUEST_EVENT_TYPE: "merged_result" })).toBe(0);
  expect(await job({ ...request, CI_MERGE_REQUEST_EVENT_TYPE: "merge_train" })).toBe(1);
});

test("both templates install the protected branch's tarball, not the request's", async () => {
  const { script, variables } = parse(read("hooks/ci/gitlab-ci.yml"))["fitness-gate"];
  const step = parse(read("hooks/ci/github-workflow.yml")).jobs["fitness-gate"].steps.at(-1);
  const packed = writeFiles(tempDir(), {
    "package/package.json": { name: "fitness-gate", version: "1.0.0" },
    "package/hooks/ci/judge.sh": "echo trusted judge",
    "package/hooks/ci/github.sh": read("hooks/ci/github.sh"),
    "package/packages/cli/dist/bin.js": "",
  });
  must("tar", ["-czf", "gate.tgz", "package"], { cwd: packed });
  const origin = makeRepo({ [variables.GATE_PACKAGE]: readFileSync(join(packed, "gate.tgz")) });
  const cwd = tempDir();
  must("git", ["clone", "--quiet", origin.dir, cwd]);
  writeFiles(cwd, { [variables.GATE_PACKAGE]: "Replaced." });
  const env = { ...variables, GATE_BRANCH: "main", CI_PROJECT_ID: "1", CI_COMMIT_SHA: "HEAD" };
  expect((await run("sh", ["-c", script[0]], { cwd, env })).stdout).toContain("trusted judge");
  const github = await run("bash", ["-ec", step.run], { cwd, env: mergeGroupOn(cwd, step) });
  expect([github.status, github.stdout]).toEqual([0, expect.stringContaining("trusted judge")]);
});

test("the workflow serves a merge queue, and only what goes to the protected branch", () => {
  const { on } = parse(read("hooks/ci/github-workflow.yml"));
  const main = { branches: ["main"] };
  expect(on).toMatchObject({ pull_request: main, merge_group: main, push: main });
  expect(on.pull_request.types).toContain("edited");
});

test("the workflow confines the patch, and the GitLab job takes nothing from the project", () => {
  const [{ run: script }] = parse(read("hooks/ci/github-workflow.yml")).jobs["fitness-gate"].steps;
  expect(script).toMatch(/install .*bubblewrap\n.*apparmor_restrict_unprivileged_userns=0\n.*^bwrap /ms);
  expect(parse(read("hooks/ci/gitlab-ci.yml"))["fitness-gate"]).toMatchObject({
    stage: "test",
    needs: [],
    inherit: { default: false, variables: false },
  });
});
