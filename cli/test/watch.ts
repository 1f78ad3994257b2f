/** `test --watch`: runs the tests again whenever one of them, or any source code, is saved. */
import { dirname, resolve } from "node:path";
import { Failure } from "../../failure.ts";
import { indent } from "../../report/text.ts";
import { isFile } from "../../system/file-info.ts";
import type { Invocation } from "../invocation.ts";
import { complain, notice } from "../output.ts";
import { foldersIn } from "./files.ts";

/** An editor's save is several events, and the file is not whole until the last. */
const SETTLE_MS = 100;
export const MAX_WATCHED_FOLDERS = 5000;
/** Not data: a server that writes its own files would set off one run after another. */
const SOURCE = /\.(?:mcp\.ya?ml|[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|sh|exs?|c|cpp|h)$/i;

/** `others` are files of the server that the command line names. Ends only on Ctrl-C. */
export async function watchTests(
  paths: string[],
  others: string[],
  { signal, trace }: Invocation,
  run: () => Promise<unknown>,
): Promise<void> {
  const named = new Set(paths.map((path) => resolve(path)));
  const tops = new Set(
    [".", ...paths, ...others.filter(isFile)].map((path) =>
      resolve(isFile(path) ? dirname(path) : path)
    ),
  );
  const isWatched = (path: string): boolean => SOURCE.test(path) || named.has(path);
  while (!signal.aborted) {
    const folders = tops.values().flatMap((top) => foldersIn(top).take(MAX_WATCHED_FOLDERS))
      .map(([folder]) => folder);
    // Opened before the run, so that a save during it is not lost.
    const events = Deno.watchFs([...new Set(folders)], { recursive: false });
    const saved = Promise.withResolvers<void>();
    const wake = (): void => saved.resolve();
    signal.addEventListener("abort", wake);
    (async () => {
      for await (const { kind, paths } of events) {
        if (kind !== "access" && paths.some(isWatched)) return setTimeout(wake, SETTLE_MS);
      }
    })();
    try {
      await run();
    } catch (error) {
      if (signal.aborted || !(error instanceof Failure)) throw error;
      const cause = [error.message, ...error.details.map((detail) => indent(detail, "  "))].join(
        "\n",
      );
      complain(trace.secrets.redactText(cause), error.hint && trace.secrets.redactText(error.hint));
    }
    notice("Waiting for a change. Ctrl-C stops.");
    await saved.promise;
    signal.removeEventListener("abort", wake);
  }
  signal.throwIfAborted();
}
