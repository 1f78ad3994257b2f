/** The ids of the tasks that were started here. From 2026-07-28 on, no server lists its tasks. */
import { createHash } from "node:crypto";
import { isObject, tryParseJson } from "../../protocol/json.ts";
import { replaceFile } from "../../system/new-file.ts";
import { messageOf } from "../../failure.ts";
import type { Target } from "../../transport/target.ts";
import type { Scope } from "../scope.ts";

export interface TaskIds {
  add(taskId: string, tool: string): void;
  delete(taskId: string): void;
  /** Each id with the name of its tool. */
  all(): Iterable<[string, string]>;
}

const held = new WeakMap<object, Map<string, string>>();

/** They last as long as `owner`, such as a shell's connection. */
export function idsInMemory(owner: object): TaskIds {
  const ids = held.getOrInsertComputed(owner, () => new Map());
  return {
    add: (taskId, tool) => ids.set(taskId, tool),
    delete: (taskId) => ids.delete(taskId),
    all: () => [...ids],
  };
}

/** A URL may hold a secret, and an id any character. */
function fileName(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

/** One file for each task, so that commands that run at once lose none. An id is as good as a key. */
export function idsOnDisk({ settings, warn }: Scope, target: Target): TaskIds {
  const server = target.kind === "http" ? target.url : target.kind === "session" ? target.name : "";
  const folder = `${settings.configFolder}/tasks/${fileName(server)}`;
  const pathOf = (taskId: string): string => `${folder}/${fileName(taskId)}.json`;
  return {
    add(taskId, tool): void {
      try {
        Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
        replaceFile(pathOf(taskId), JSON.stringify({ taskId, tool }), {
          overwrite: true,
          mode: 0o600,
        });
      } catch (error) {
        // The task runs, so its id must still be printed.
        warn(`mcplab task list will not know this task: ${messageOf(error)}`);
      }
    },
    delete: (taskId) => unlessMissing(() => Deno.removeSync(pathOf(taskId))),
    all: () =>
      (unlessMissing(() => [...Deno.readDirSync(folder)]) ?? []).flatMap(({ name }) => {
        const one = tryParseJson(
          unlessMissing(() => Deno.readTextFileSync(`${folder}/${name}`)) ?? "",
        );
        return isObject(one) && typeof one.taskId === "string"
          ? [[one.taskId, String(one.tool)] as [string, string]]
          : [];
      }),
  };
}

function unlessMissing<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
