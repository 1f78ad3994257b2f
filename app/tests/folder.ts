/** The test files of the working folder, as they change. */
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { Failure, usage } from "../../failure.ts";
import { infoOf, isFile, isInside } from "../../system/file-info.ts";
import { foldersIn } from "../../system/folders.ts";
import { readTextFile } from "../../system/text-file.ts";
import { FileWatcher } from "../../system/watch.ts";
import { parseSuite, type Suite } from "../../verify/test/suite.ts";
import type { Scope } from "../scope.ts";
import { MAX_WATCHED_FOLDERS } from "../targets/source-watch.ts";
import { fileProblems, MAX_FILE_MB, TEST_FILE } from "./files.ts";

const MAX_LISTED_FILES = 500;
const ENDING = ".mcp.yaml";

function isThere(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

/** `typed` as a path from the working folder. It must be a test file in there, links followed. */
export function ownTestPath(typed: string): string {
  const path = relative(".", typed.trim() || ".");
  if (!path.endsWith(ENDING) || /\p{Cc}/u.test(path)) {
    throw usage(`The name of a test file ends in ${ENDING}.`, `Write it as orders${ENDING}.`);
  }
  let nearest = resolve(path);
  while (!isThere(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  if (isAbsolute(path) || /^\.\.[/\\]/.test(path) || !infoOf(nearest) || !isInside(".", nearest)) {
    throw usage(`${path} is outside the working folder.`, `Choose a file in ${Deno.cwd()}.`);
  }
  if (isThere(path) && !(isFile(path) && Deno.realPathSync(path).endsWith(ENDING))) {
    throw usage(`${path} is there already, and is not a test file.`, "Choose another name.");
  }
  return path;
}

export class TestFolder implements Disposable {
  /** Each file's tests, or its mistakes. An entry stays the same object until its text changes. */
  files: ReadonlyMap<string, Suite | Failure> = new Map();
  /** False if the folder has more files or folders than are looked at. */
  isWhole = true;
  readonly #scope: Scope;
  readonly #onRead: () => void;
  readonly #watcher: FileWatcher;
  readonly #texts = new WeakMap<Suite | Failure, string>();
  #folders = new Set<string>();

  constructor(scope: Scope, onRead: () => void) {
    this.#scope = scope;
    this.#onRead = onRead;
    this.#watcher = new FileWatcher(
      (path) => TEST_FILE.test(path) || this.#folders.has(path) || !!infoOf(path)?.isDirectory,
      () => {
        try {
          this.read();
        } catch (error) {
          scope.warn(Failure.from(error).message);
        }
      },
    );
  }

  /** From the first time on, it is also read whenever a test file changes. */
  read(): void {
    const folders = [...foldersIn(".").take(MAX_WATCHED_FOLDERS)];
    const paths = folders.flatMap(([, files]) => files)
      .filter((path) => TEST_FILE.test(path) && isFile(path));
    this.#folders = new Set(folders.map(([folder]) => resolve(folder)));
    try {
      this.#watcher.add(this.#folders);
    } catch (error) {
      this.#scope.warn(`The test files are not watched: ${Failure.from(error).message}`);
    }
    this.isWhole = folders.length < MAX_WATCHED_FOLDERS && paths.length <= MAX_LISTED_FILES;
    this.files = new Map(paths.slice(0, MAX_LISTED_FILES).map((path) => [path, this.#load(path)]));
    this.#onRead();
  }

  [Symbol.dispose](): void {
    this.#watcher[Symbol.dispose]();
  }

  #load(path: string): Suite | Failure {
    try {
      const [text, known] = [readTextFile(path, MAX_FILE_MB), this.files.get(path)];
      if (known && this.#texts.get(known) === text) return known;
      const parsed = parseSuite(path, text);
      const file = Array.isArray(parsed) ? fileProblems(parsed, this.#scope.trace.secrets) : parsed;
      this.#texts.set(file, text);
      return file;
    } catch (error) {
      return Failure.from(error);
    }
  }
}
