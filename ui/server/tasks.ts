/** The tasks of a server: those that it lists, and those that calls of the workbench have started. */
import { z } from "zod";
import { idsInMemory } from "../../app/calls/task-ids.ts";
import { type ListedTask, ServerTasks } from "../../app/calls/tasks.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { type Action, action } from "./action.ts";
import type { Context } from "./context.ts";
import type { Servers } from "./servers.ts";

type OfTask<Output> = Action<{ serverId: string; taskId: string }, Output>;

interface TaskActions {
  tasks: Action<{ serverId: string }, ListedTask[]>;
  task: OfTask<{ task: ListedTask; result?: JsonObject }>;
  cancelTask: OfTask<ListedTask>;
}

const serverId = z.string();
const ofTask = { serverId, taskId: z.string() };

export function taskActions({ owners }: Context, servers: Servers): TaskActions {
  const using = <Output>(
    id: string,
    use: (tasks: ServerTasks) => Promise<Output>,
  ): Promise<Output> =>
    owners.workFor(id, async () => {
      const server = servers.get(id);
      return await use(new ServerTasks(await server.managed.session(), idsInMemory(server)));
    });
  return {
    tasks: action({ serverId }, ({ serverId }) => using(serverId, (tasks) => tasks.list())),
    task: action(ofTask, ({ serverId, taskId }) => using(serverId, (tasks) => tasks.fetch(taskId))),
    cancelTask: action(
      ofTask,
      ({ serverId, taskId }) => using(serverId, (tasks) => tasks.cancel(taskId)),
    ),
  };
}
