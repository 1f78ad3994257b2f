/** Runs the tests again whenever one of them, or any source code, is saved. */
import { dirname, resolve } from "node:path";
import { isFile } from "../../system/file-info.ts";
import { abortable } from "../../system/timers.ts";
import { FileWatcher } from "../../system/watch.ts";
import type { Scope } from "../scope.ts";
import type { ServerSpec } from "../server-spec.ts";
import { foldersIn } from "./files.ts";

export const MAX_WATCHED_FOLDERS = 5000;
/** Not data: a server that writes its own files would set off one run after another. */
const SOURCE = /\.(?:mcp\.ya?ml|[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|sh|exs?|c|cpp|h)$/i;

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
  const named = new Set(paths.map((path) => resolve(path)));
  const tops = new Set(
    [".", ...paths, ...servers.flatMap(filesOf)].map((path) =>
      resolve(isFile(path) ? dirname(path) : path)
    ),
  );
  while (true) {
    const saved = Promise.withResolvers<void>();
    // Opened before the run, so that a save during it is not lost.
    using watcher = new FileWatcher(
      (path) => SOURCE.test(path) || named.has(path),
      () => saved.resolve(),
    );
    watcher.add(
      tops.values().flatMap((top) => foldersIn(top).take(MAX_WATCHED_FOLDERS)).map(([folder]) =>
        folder
      ),
    );
    await run();
    scope.notice("Waiting for a change. Ctrl-C stops.");
    await abortable(saved.promise, scope.signal);
  }
}
