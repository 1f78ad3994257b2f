import assert from "node:assert/strict";
import { callTool } from "../../app/calls/calls.ts";
import { idsInMemory } from "../../app/calls/task-ids.ts";
import { ServerTasks } from "../../app/calls/tasks.ts";
import { startRecording } from "../../trace/recorder.ts";
import { together } from "../client/connect.ts";
import { listen, MCPLAB, mcplab, scratch, SENDS_SIGNALS, start } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";

const ERAS = { modern: "modern", legacy: "legacy" } as const;
const answers = { fields: [{ key: "confirm", value: true }] };
const textOf = (result: Record<string, unknown>) => (result.content as { text: string }[])[0]!.text;

Deno.test(
  "a detached task is listed and waited for by later commands, and Ctrl-C cancels a call's",
  SENDS_SIGNALS,
  async () => {
    await using server = await listen(["serve", "everything", "--quiet"]);
    const env = { HOME: scratch() };
    const run = (...args: string[]) => mcplab([...args, "--url", server.url], { env });
    const interrupting = (async () => {
      const call = start([
        "call",
        "slow_compute",
        "seconds=60",
        "--url",
        server.url,
        "--protocol",
        "legacy",
      ]);
      const [, id] = await call.waitFor("stderr", /task (\S+) working/);
      call.kill("SIGINT");
      assert.equal((await call.done).code, 130);
      assert.match((await run("task", "get", id!)).stdout, /^cancelled/);
    })();
    const id = (await run("call", "confirm_delete", "filename=a", "--detach")).stdout.trim();
    const { tasks } = (await run("task", "list", "--json")).json;
    assert.partialDeepStrictEqual(tasks, [{
      taskId: id,
      tool: "confirm_delete",
      status: "input_required",
    }]);
    const [waited, oneShot] = await Promise.all([
      run("task", "wait", id, "--answer", "confirm=true"),
      mcplab([
        "call",
        "slow_compute",
        "seconds=1",
        "--detach",
        "--",
        ...MCPLAB,
        "serve",
        "--stdio",
      ]),
      interrupting,
    ]);
    assert.deepEqual([waited.code, waited.stdout], [0, "a would be deleted.\n"]);
    assert.equal(oneShot.code, 2);
    assert.match(oneShot.stderr, /its tasks would be lost[^]*session open/);
  },
);

Deno.test("a task on a stdio server outlasts its command in a session", () =>
  together(ERAS, async (protocol) => {
    const env = { HOME: scratch() };
    const server = ["--protocol", protocol, "--", ...MCPLAB, "serve", "everything", "--stdio"];
    await mcplab(["session", "open", "s", ...server], { env });
    await using workspace = workspaceWith({}, { env });
    workspace.resources.defer(async () => void await mcplab(["session", "close", "s"], { env }));
    const ids = idsInMemory({});
    const connect = async () =>
      new ServerTasks(await workspace.connect({ session: "s" }, { answers }), ids);
    const { task } = await (await connect()).start("confirm_delete", { whole: { filename: "a" } });
    assert.equal(textOf(await (await connect()).wait(task!.taskId)), "a would be deleted.");
  }));

Deno.test("a recorded task is replayed in either era, and becomes a test", () =>
  together(ERAS, async (recorded) => {
    const cwd = scratch();
    const path = `${cwd}/run.jsonl`;
    const given = { whole: { filename: "a" } };
    {
      await using workspace = workspaceWith();
      workspace.resources.defer(
        startRecording(workspace.trace, path, {
          overwrite: false,
          onFailure: assert.fail,
          warn: assert.fail,
        }),
      );
      const session = await workspace.connect({ name: "everything" }, {
        protocol: recorded,
        answers,
      });
      await callTool(session, "confirm_delete", given);
      await new ServerTasks(session, idsInMemory(session)).start("slow_compute", {
        whole: { seconds: 60 },
      });
    }
    for (const protocol of Object.values(ERAS)) {
      await using workspace = workspaceWith();
      const session = await workspace.connect({ name: path }, { protocol, answers });
      const statuses: string[] = [];
      const { result } = await callTool(session, "confirm_delete", given, {
        onTask: ({ status }) => statuses.push(status),
      });
      assert.equal(textOf(result), "a would be deleted.");
      assert.deepEqual(statuses, protocol === recorded ? ["working", "completed"] : []);
      await assert.rejects(
        callTool(session, "slow_compute", { whole: { seconds: 60 } }),
        /no result of this task/,
      );
    }
    const { stdout, stderr } = await mcplab(["test", "--from", path], { cwd });
    assert.match(stdout, /call: confirm_delete[^]*confirm: true[^]*a would be deleted/);
    assert.match(stderr, /its task did not finish: slow_compute/);
  }));
