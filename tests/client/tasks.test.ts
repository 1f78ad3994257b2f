import assert from "node:assert/strict";
import { httpServer } from "../support/scripted-server.ts";
import { connect } from "./connect.ts";

const TOOL = { name: "slow", execution: { taskSupport: "required" } };
const working = { taskId: "t", status: "working", statusMessage: "digging", pollInterval: 1 };
const initialize = () => ({
  protocolVersion: "2025-11-25",
  capabilities: { tools: {}, tasks: { requests: { tools: { call: {} } } } },
});

Deno.test("a tool that needs a task is started once, polled and collected", async () => {
  const states = [{ ...working, status: "completed" }, working];
  using server = httpServer({
    initialize,
    "tools/call": () => ({ task: working }),
    "tasks/get": () => states.pop(),
    "tasks/result": () => ({ content: [{ type: "text", text: "gold" }] }),
  });
  const news: unknown[] = [];
  await using client = await connect(server.url, {
    onTask: ({ status }) => news.push(status),
  });
  assert.deepEqual((await client.callTool(TOOL, {})).content, [{ type: "text", text: "gold" }]);
  const calls = server.seen.filter(({ method }) => method === "tools/call");
  assert.deepEqual(calls.map(({ message }) => message.params?.task), [{}]);
  assert.deepEqual([news, server.count("tasks/get")], [["working", "completed"], 2]);
});

Deno.test("an interruption cancels the task", async () => {
  using server = httpServer({
    initialize,
    "tools/call": () => ({ task: { ...working, pollInterval: 60_000 } }),
    "tasks/cancel": () => ({ ...working, status: "cancelled" }),
  });
  const stop = new AbortController();
  await using client = await connect(server.url, { onTask: () => stop.abort() });
  await assert.rejects(client.callTool(TOOL, {}, { signal: stop.signal }), { code: "interrupted" });
  assert.equal(server.count("tasks/cancel"), 1);
});

Deno.test("a question that a task repeats is answered once, and a faulty task is named", async () => {
  const name = { method: "elicitation/create", params: { message: "?", requestedSchema: {} } };
  const asking = {
    taskId: "t",
    status: "input_required",
    pollIntervalMs: 1,
    inputRequests: { name },
  };
  const states = [
    { taskId: "t", status: "paused" },
    { taskId: "t", status: "completed" },
    asking,
    asking,
  ];
  using server = httpServer({
    "tools/call": () => ({ resultType: "task", taskId: "t", status: "working", pollIntervalMs: 1 }),
    "tasks/get": () => states.pop(),
    "tasks/update": () => ({}),
    "tasks/cancel": () => ({}),
  }, "modern");
  await using client = await connect(server.url);
  await assert.rejects(client.callTool(TOOL, {}), /has completed, and its "result" is missing/);
  assert.deepEqual([server.count("tasks/update"), server.count("tasks/cancel")], [1, 0]);
  await assert.rejects(client.callTool(TOOL, {}), /a "status" of working/);
});
