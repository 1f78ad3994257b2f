import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ListedTask } from "../../../../app/calls/tasks.ts";
import { asText, isObject, type JsonObject } from "../../../../protocol/json.ts";
import { hasEnded, hasTasksExtension } from "../../../../protocol/tasks.ts";
import { oneLine } from "../../../../report/text.ts";
import type { CallView, ServerView } from "../../../state.ts";
import { CopyButton } from "../../base/copy-button.tsx";
import { FailureView } from "../../base/failure-view.tsx";
import { Fold } from "../../base/fold.tsx";
import { useAsync } from "../../base/use-async.ts";
import { JsonTree } from "../../results/json-tree.tsx";
import { Paged } from "../../results/paged.tsx";
import { ResultView } from "../../results/result-view.tsx";
import { request } from "../api.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";

const FIRST_TASKS = 20;
const TONES = new Map([
  ["working", "mcp"],
  ["input_required", "model"],
  ["completed", "fine"],
  ["failed", "error"],
  ["cancelled", "warning"],
]);

export function hasTasks(capabilities: JsonObject): boolean {
  return hasTasksExtension(capabilities) || isObject(capabilities.tasks);
}

function Status({ status }: { status: string }): VNode {
  return <span class={`badge ${TONES.get(status) ?? ""}`}>{oneLine(status, 40)}</span>;
}

/** Once a call has ended, its own badge says how. */
export function CallTask(
  { task, isRunning }: { task: NonNullable<CallView["task"]>; isRunning: boolean },
): VNode {
  return (
    <div class="row wrap call-task">
      <span class="soft">Task</span>
      <span class="mono clip">{oneLine(task.id, 200)}</span>
      <CopyButton label="Copy the id" text={() => task.id} />
      {isRunning && (
        <span class="row" role="status">
          <Status status={task.status} />
          <span class="soft clip">{task.message}</span>
        </span>
      )}
    </div>
  );
}

function Details(
  { serverId, task: { taskId, status } }: { serverId: string; task: ListedTask },
): VNode {
  const { value, failure } = useAsync(() => request("task", { serverId, taskId }), [
    taskId,
    status,
  ]);
  if (failure) return <FailureView failure={failure} />;
  if (!value) return <span class="spinner" />;
  return value.result
    ? <ResultView method="tools/call" result={value.result} />
    : <JsonTree value={value.task} />;
}

function Row(
  { serverId, task, onChange }: { serverId: string; task: ListedTask; onChange(): void },
): VNode {
  const { taskId, tool, status, statusMessage } = task;
  return (
    <div class="row task">
      <Fold
        title={
          <>
            <Status status={status} />
            {tool && <span class="mono clip">{oneLine(tool, 120)}</span>}
            <span class="mono soft clip">{oneLine(taskId, 200)}</span>
            {!hasEnded(task) && (
              <span class="soft clip">{oneLine(asText(statusMessage ?? ""), 200)}</span>
            )}
          </>
        }
      >
        {() => <Details serverId={serverId} task={task} />}
      </Fold>
      {!hasEnded(task) && (
        <button
          type="button"
          class="small"
          aria-label={`Cancel the task ${oneLine(taskId, 200)}`}
          onClick={() => attempt(request("cancelTask", { serverId, taskId }).then(onChange))}
        >
          Cancel
        </button>
      )}
    </div>
  );
}

export function TaskList({ server: { id: serverId, state } }: { server: ServerView }): VNode {
  const [reloads, setReloads] = useState(0);
  const reload = (): void => setReloads((count) => count + 1);
  // The calls that wait for a task know first when it changes.
  const news = collection("calls").value.values()
    .filter((call) => call.serverId === serverId && call.task && call.state === "running")
    .map(({ id, task }) => id + task!.status).toArray().join();
  const { value: tasks, failure } = useAsync(() => request("tasks", { serverId }), [
    serverId,
    state,
    news,
    reloads,
  ]);
  return (
    <section class="stack tight task-list" aria-label="Tasks">
      <div class="row">
        <h3 class="grow">Tasks</h3>
        <button type="button" class="quiet small" onClick={reload}>Reload the tasks</button>
      </div>
      {failure
        ? <FailureView failure={failure} />
        : !tasks
        ? <span class="spinner" />
        : tasks.length === 0
        ? <p class="soft">There are no tasks. A call that runs as one appears here.</p>
        : (
          <Paged items={tasks.toReversed()} first={FIRST_TASKS} noun="task">
            {(task) => <Row key={task.taskId} serverId={serverId} task={task} onChange={reload} />}
          </Paged>
        )}
    </section>
  );
}
