import assert from "node:assert/strict";
import { z } from "zod";
import { Session } from "../../client/session.ts";
import { elicitationHandler } from "../../client/handlers.ts";
import { createdTask } from "../../protocol/tasks.ts";
import { readResponse } from "../../transport/http.ts";
import { IN_PROCESS_URL } from "../../transport/target.ts";
import type { HostOptions } from "../../server/host.ts";
import { toolkit } from "../../server/toolkit.ts";
import { sleep } from "../../system/timers.ts";
import { Trace } from "../../trace/trace.ts";
import { type Era, ERAS, hosting, until } from "./hosting.ts";

const { tool, ToolError } = toolkit;
const optional = (name: string) => ({ name, execution: { taskSupport: "optional" } });

async function serving(protocol: Era, options: Partial<HostOptions> = {}) {
  const seen = { runs: 0, aborts: 0 };
  const base = { description: "", task: true };
  const tools = [
    tool({
      ...base,
      name: "ask",
      async run(_, { ask, progress }) {
        seen.runs++;
        await progress(1, 2, "Asking");
        const form = z.object({ ok: z.boolean() });
        const answers = await Promise.all([ask("One?", form), ask("Two?", form)]);
        await sleep(30);
        return answers.map(({ action }) => action).join();
      },
    }),
    tool({
      ...base,
      name: "hang",
      run: (_, { signal }) =>
        new Promise(() => signal.addEventListener("abort", () => seen.aborts++)),
    }),
    tool({ ...base, name: "refuse", run: () => Promise.reject(new ToolError("No.")) }),
    tool({ ...base, name: "crash", run: () => Promise.reject(new Error("private detail")) }),
    tool({ ...base, name: "only", task: "required", run: () => "done" }),
  ];
  const { endpoint } = await hosting({ tools }, options);
  const sessions: Session[] = [];
  async function connect() {
    const session = await Session.open({
      kind: "http",
      label: "t",
      url: IN_PROCESS_URL,
      headers: {},
      inProcess: async ({ url, method, headers, body = "", signal }) =>
        readResponse(await endpoint.respond(new Request(url, { method, headers, signal }), body)),
    }, {
      trace: new Trace(),
      protocol,
      handlers: [
        elicitationHandler(() => Promise.resolve({ action: "accept", content: { ok: true } })),
      ],
    });
    sessions.push(session);
    return session;
  }
  const session = await connect();
  return {
    seen,
    session,
    connect,
    start: async (name: string) =>
      createdTask(await session.callTool(optional(name), {}, { isDetached: true })),
    async [Symbol.asyncDispose]() {
      await Promise.all(sessions.map((one) => one.close()));
      await endpoint.close();
    },
  };
}

for (const era of ERAS) {
  Deno.test(`${era}: a task asks without starting again, and outlasts a call's time limit`, async () => {
    await using server = await serving(era, { callSeconds: 0.02 });
    const messages = new Set<unknown>();
    const result = await server.session.callTool(optional("ask"), {}, {
      onTask: ({ statusMessage }) => messages.add(statusMessage),
    });
    assert.deepEqual([result.structuredContent, server.seen.runs], [
      { result: "accept,accept" },
      1,
    ]);
    assert.ok(messages.has("Asking (1 of 2)"));
  });

  Deno.test(`${era}: a tool's error is a task's result, and a crash fails it without its detail`, async () => {
    await using server = await serving(era);
    const { session } = server;
    assert.partialDeepStrictEqual(await session.callTool(optional("refuse"), {}), {
      isError: true,
    });
    await assert.rejects(
      session.callTool(optional("crash"), {}),
      /-32603: crash failed\. .* reference \w+\.$/,
    );
    const plain = { allowsTask: false };
    assert.equal((await session.callTool(optional("crash"), {}, plain)).isError, true);
    await assert.rejects(
      session.callTool(optional("only"), {}, plain),
      era === "modern" ? /-32021/ : /-32601/,
    );
  });

  Deno.test(`${era}: a task is stopped by its id from any connection, and only its owner lists it`, async () => {
    await using server = await serving(era);
    const { taskId } = (await server.start("hang"))!;
    const [own, other] = [await server.session.tasks(), await (await server.connect()).tasks()];
    assert.deepEqual([(await own.list()).length, await other.list()], [
      era === "legacy" ? 1 : 0,
      [],
    ]);
    await other.cancel(taskId);
    assert.deepEqual([(await own.get(taskId)).status, server.seen.aborts], ["cancelled", 1]);
  });

  Deno.test(`${era}: tasks are limited in number and in lifetime`, async () => {
    await using server = await serving(era, { maxTasks: 1, taskSeconds: 0.4 });
    const { taskId } = (await server.start("hang"))!;
    await assert.rejects(server.start("only"), /limit of 1 tasks/);
    await until(() => server.seen.aborts === 1);
    await assert.rejects((await server.session.tasks()).get(taskId), /not found/);
    await until(() => server.start("only").catch(() => undefined));
  });
}
