/** What `call --detach` and `task` share. */
import type { GivenArguments, ToolCall } from "../app/calls/calls.ts";
import { idsInMemory, idsOnDisk } from "../app/calls/task-ids.ts";
import { requireLastingServer, ServerTasks } from "../app/calls/tasks.ts";
import { oneLine, shellWord } from "../report/text.ts";
import type { Invocation } from "./invocation.ts";
import { notice, printJson, stdout } from "./output.ts";
import type { TargetFlags } from "./target-flags.ts";
import { connect, connectOptions, oneTarget } from "./targets.ts";

export async function tasksOf(invocation: Invocation, flags: TargetFlags): Promise<ServerTasks> {
  const { workspace } = invocation;
  if (invocation.shellSession) {
    const session = await connect(invocation, flags);
    return new ServerTasks(session, idsInMemory(session));
  }
  const target = await oneTarget(invocation, flags);
  requireLastingServer(target);
  const session = await workspace.open(target, connectOptions(flags));
  return new ServerTasks(session, idsOnDisk(workspace, target));
}

/** Prints the task's id. Gives the call if the server answered it without a task. */
export async function startDetached(
  invocation: Invocation,
  flags: TargetFlags & { out?: string },
  name: string,
  given: GivenArguments,
): Promise<ToolCall | undefined> {
  const { task, call } = await (await tasksOf(invocation, flags)).start(name, given);
  if (!task) {
    notice(`The server did not run ${name} as a task. This is its result.`);
    return call;
  }
  if (flags.json) printJson(task);
  else stdout.line(oneLine(task.taskId));
  const command = `task wait ${oneLine(shellWord(task.taskId))}`;
  notice(
    invocation.shellSession
      ? `The task has started. Get its result with: ${command}`
      : `The task has started. Get its result, from the same target, with: mcplab ${command}`,
  );
  if (flags.out !== undefined) {
    notice(`Nothing was saved to ${flags.out}: give --out to task wait.`);
  }
  if (flags.url && call.result.resultType === undefined) {
    notice(
      "The connection closes now. Before protocol version 2026-07-28, some servers then drop the task. " +
        "To keep the connection, use mcplab session open.",
    );
  }
}
