/** Runs the tests again whenever one of them, or any source code, is saved. */
import { isFile } from "../../system/file-info.ts";
import { abortable } from "../../system/timers.ts";
import type { Scope } from "../scope.ts";
import type { ServerSpec } from "../targets/server-spec.ts";
import { watchSource } from "../targets/source-watch.ts";
import { TEST_FILE } from "./files.ts";

function filesOf(spec: ServerSpec): string[] {
  return ("command" in spec ? spec.command.slice(1) : "name" in spec ? [spec.name ?? ""] : [])
    .filter(isFile);
}

/** Ends only when the scope is told to stop, or `run` throws. */
export async function watchTests(
  scope: Scope,
  paths: string[],
  servers: ServerSpec[],
  run: () => Promise<void>,
): Promise<never> {
  const watched = [".", ...paths, ...servers.flatMap(filesOf)];
  while (true) {
    const saved = Promise.withResolvers<void>();
    // Opened before the run, so that a save during it is not lost.
    using _watcher = watchSource(watched, () => saved.resolve(), TEST_FILE);
    await run();
    scope.notice("Waiting for a change. Ctrl-C stops.");
    await abortable(saved.promise, scope.signal);
  }
}
