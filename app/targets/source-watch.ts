/** Notices when a server's source code is saved, whatever its language. */
import { dirname, resolve } from "node:path";
import { isFile } from "../../system/file-info.ts";
import { FileWatcher } from "../../system/watch.ts";
import { foldersIn } from "../../system/folders.ts";

export const MAX_WATCHED_FOLDERS = 5000;
/** Not data: a server that writes its own files would set off one restart after another. */
const SOURCE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kts?|scala|clj[sc]?|[cf]s|vb|rb|php|swift|sh|ps1|exs?|erl|gleam|c|cc|cpp|h|hpp|zig|dart|lua|pl|r|jl|hs|ml|nim)$/i;
/** What a build or an install writes. */
const GENERATED = /[/\\](?:venv|site-packages|target[/\\](?:debug|release)|obj)(?:[/\\]|$)/;

/**
 * Watches the source code under each of `paths`, and any file among them. A path that is a file
 * stands for its folder too. `others` are further files that count.
 */
export function watchSource(paths: string[], onSave: () => void, others?: RegExp): Disposable {
  const named = new Set(paths.map((path) => resolve(path)));
  const tops = new Set([...named].map((path) => isFile(path) ? dirname(path) : path));
  const isWatched = (path: string): boolean =>
    SOURCE.test(path) || named.has(path) || others?.test(path) === true;
  // Folders are looked for again after each save, since a new file may come in a new folder.
  const addFolders = (): void =>
    watcher.add(
      tops.values().flatMap((top) =>
        foldersIn(top, (folder) => GENERATED.test(folder.slice(top.length))).take(
          MAX_WATCHED_FOLDERS,
        ).map(([folder]) => folder)
      ),
    );
  const watcher = new FileWatcher(isWatched, () => {
    addFolders();
    onSave();
  });
  addFolders();
  return watcher;
}

/** The working folder of a command, and the files that it names, such as a script or a binary. */
export function sourcePathsOf(
  { command, cwd = "." }: { command: string[]; cwd?: string },
): string[] {
  const [program = "", ...args] = command.map((word) => resolve(cwd, word));
  // An interpreter somewhere else is not the server's source, and an argument may be its data.
  const isOwn = isFile(program) && program.startsWith(resolve(cwd));
  return [
    cwd,
    ...isOwn ? [program] : [],
    ...args.filter((path) => SOURCE.test(path) && isFile(path)),
  ];
}

const FETCHES_PACKAGE = /(?:^|[/\\])(?:npx|bunx|dlx|uvx|pipx|dnx|docker|podman)(?:\.\w+)?$/;
const INSTALLED = /(?:^|[/\\])(?:node_modules|site-packages)[/\\]/;

/** Whether a command runs a published package or image, which no save can change. */
export function runsPackage({ command, cwd = "." }: { command: string[]; cwd?: string }): boolean {
  const namesSource = command.some((word) =>
    SOURCE.test(word) && !INSTALLED.test(word) && isFile(resolve(cwd, word))
  );
  if (namesSource) return false;
  const fetcher = command.findIndex((word) => FETCHES_PACKAGE.test(word));
  if (fetcher < 0) return command.some((word) => INSTALLED.test(word));
  // As in "npx ." or "uvx --from . server".
  return !/^[./]/.test(command.slice(fetcher + 1).find((word) => !word.startsWith("-")) ?? "");
}
