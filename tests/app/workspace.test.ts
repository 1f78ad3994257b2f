/** Everything here runs through app/, with no terminal and no flags. */
import assert from "node:assert/strict";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { startAgent } from "../../app/models/ask.ts";
import { callTool } from "../../app/calls/calls.ts";
import { resolveTarget, resolveTargets } from "../../app/targets/targets.ts";
import { loadSuites } from "../../app/tests/files.ts";
import { runTests } from "../../app/tests/run.ts";
import { textOf } from "../../client/content.ts";
import { sleep } from "../../system/timers.ts";
import { scratch } from "../support/process.ts";
import { httpServer, stdioServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";

const unused = () => Promise.reject(new Error("This prompt was not expected."));
const WHO = { whole: { message: "Who?" } };
const ADA = { username: "ada", email: "ada@example.com" };

Deno.test("calls a tool, with arguments typed by its schema", async () => {
  await using workspace = workspaceWith();
  const session = await workspace.connect({ name: "assets" });
  const call = await callTool(session, "find_user", {
    assignments: [{ key: "name", text: "Anna Keller" }],
  });
  assert.partialDeepStrictEqual(call.result.structuredContent, { found: true, user_id: "U1" });
  await assert.rejects(callTool(session, "find_users"), {
    code: "usage",
    message: /Did you mean find_user\?/,
  });
});

Deno.test("a model answers with the tools", async () => {
  await using workspace = workspaceWith();
  const agent = await startAgent(workspace, [{}]);
  assert.match(
    (await agent.ask("Which laptop is assigned to Anna Keller?")).answer!,
    /ThinkPad T14/,
  );
});

for (const protocol of ["modern", "legacy"] as const) {
  Deno.test(`the user answers an elicitation, ${protocol}`, async () => {
    const asked: string[] = [];
    await using workspace = workspaceWith({
      prompts: {
        approve: unused,
        input: unused,
        trust: unused,
        sample: unused,
        elicit: (server, { message }) => {
          asked.push(`${server}: ${message}`);
          return Promise.resolve({ action: "accept", content: ADA });
        },
      },
    });
    const session = await workspace.connect({ name: "everything" }, { protocol });
    assert.match(
      textOf((await callTool(session, "test_elicitation", WHO)).result),
      /ada@example\.com/,
    );
    assert.deepEqual(asked, ["everything: Who?"]);
  });

  Deno.test(`of two calls at once, only the one that nobody can answer fails, ${protocol}`, async () => {
    await using workspace = workspaceWith();
    const session = await workspace.connect({ name: "everything" }, { protocol });
    const [slow] = await Promise.all([
      callTool(session, "test_tool_with_progress"),
      assert.rejects(callTool(session, "test_elicitation", WHO), {
        code: "usage",
        message: /no terminal to answer on/,
      }),
    ]);
    assert.notEqual(slow.result.isError, true);
  });
}

Deno.test("the same over stdio, where an elicitation does not say which call it is for", async () => {
  const command = stdioServer({
    start: "() => { globalThis.asking = new Map(); }",
    reply: "(m, io) => io.send(io.plain(asking.get(m.id)))",
    "tools/call": `async (m, io) => {
      const { asks, ms } = m.params.arguments;
      if (!asks) return await io.sleep(ms), io.send(io.plain(m));
      asking.set("q" + m.id, m);
      const params = { message: "Who?", requestedSchema: { type: "object", properties: {} } };
      io.send({ jsonrpc: "2.0", id: "q" + m.id, method: "elicitation/create", params });
    }`,
  });
  await using workspace = workspaceWith();
  const session = await workspace.connect({ command }, { protocol: "legacy" });
  const call = (args: object) => session.callTool({ name: "echo" }, { ...args });
  const fails = () =>
    assert.rejects(call({ asks: true }), { code: "usage", message: /no terminal to answer on/ });
  for (const ms of [0, 300]) {
    const [before, , after] = await Promise.all([call({ ms }), fails(), call({ ms })]);
    assert.deepEqual([before, after].map(textOf), [`{"ms":${ms}}`, `{"ms":${ms}}`]);
  }
  await Promise.all([fails(), fails(), call({ ms: 20 })]);
});

Deno.test("runs a test file", async () => {
  const folder = scratch({
    "a.mcp.yaml": `server: assets
tests:
  - { name: found, steps: [{ call: find_user, with: { name: Anna Keller }, expect: { result: { found: true } } }] }
  - { name: wrong, steps: [{ call: find_user, with: { name: Nobody }, expect: { result: { found: true } } }] }`,
  });
  await using workspace = workspaceWith();
  const results = await Array.fromAsync(
    runTests(workspace, loadSuites([folder], workspace.trace.secrets), { protocol: "both" }),
  );
  assert.deepEqual(results.map(({ name, protocol, status }) => `${name} ${protocol} ${status}`), [
    "found 2026-07-28 passed",
    "wrong 2026-07-28 failed",
    "found 2025-11-25 passed",
    "wrong 2025-11-25 failed",
  ]);
});

Deno.test("disposing of a workspace ends its servers", async () => {
  const workspace = workspaceWith();
  const session = await workspace.connect({ command: stdioServer() });
  await workspace[Symbol.asyncDispose]();
  assert.match((await session.whenEnded).message, /exited with status 0/);
});

Deno.test("of the variables that are typed, only plain settings are traced", async () => {
  const settings = {
    LOG: "debug",
    MODEL: "gpt-4o",
    DATA: "./data",
    API: "http://localhost:3000",
    FAST: "1",
  };
  const others = {
    WALLET: "correct horse battery staple",
    HEADERS: '{"X-Team":"opensesame"}',
    LOGIN: "swordfish",
    SESSION_ID: "blue-heron",
    SYNC_TOKEN: "lemon-tree",
    HOOK: "https://hooks.example/blue-heron",
  };
  await using workspace = workspaceWith({});
  const target = await resolveTarget(workspace, {
    command: ["server"],
    env: { ...settings, ...others },
  });
  assert.deepEqual(target.kind === "stdio" && target.tracedEnv, {
    ...settings,
    ...Object.fromEntries(Object.keys(others).map((name) => [name, "[redacted]"])),
  });
});

Deno.test("a workspace does not keep the sessions that have been closed", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  using server = httpServer({}, "modern");
  await using workspace = workspaceWith();
  const closedSession = async () => {
    await using session = await workspace.connect({ url: server.url });
    return new WeakRef(session);
  };
  const sessions = [await closedSession(), await closedSession(), await closedSession()];
  await sleep(0);
  collectGarbage();
  assert.deepEqual(sessions.map((one) => one.deref()?.label), [undefined, undefined, undefined]);
});

Deno.test("a module that exits ends its own server only, in whatever order servers close", async () => {
  const module = `export default ({ tool }) => ({ name: "m", tools: [
    tool({ name: "exit", description: "Exit.", run: () => process.exit(3) }),
    tool({ name: "ping", description: "Reply.", run: () => "pong" }),
  ] });`;
  const folder = scratch({ "a.js": module, "b.js": module });
  const { exit } = Deno;
  const [first, second] = [workspaceWith(), workspaceWith()];
  const a = await first.connect({ name: `${folder}/a.js` });
  const b = await second.connect({ name: `${folder}/b.js` });
  await assert.rejects(callTool(a, "exit"), /exited with status 3/);
  assert.equal(textOf((await callTool(b, "ping")).result), "pong");
  await first.resources.disposeAsync();
  assert.notEqual(Deno.exit, exit);
  await assert.rejects(callTool(b, "exit"), /exited with status 3/);
  await second.resources.disposeAsync();
  assert.equal(Deno.exit, exit);
});

Deno.test("servers that are used together never share a label", async () => {
  await using workspace = workspaceWith();
  const specs = ["db", "db", "db-2"].map((name) => ({ command: [name] }));
  const labels = (await resolveTargets(workspace, specs)).map(({ label }) => label);
  assert.deepEqual(labels, ["db", "db-2", "db-2-2"]);
});
