import { infoOf } from "./file-info.ts";
import { after } from "./timers.ts";

/** An editor's save is several events, and the file is not whole until the last. */
const SETTLE_MS = 50;

/** Watches folders, because many editors save by putting a new file in the old one's place. */
export class FileWatcher implements Disposable {
  readonly #isWatched: (path: string) => boolean;
  readonly #onSave: () => void;
  readonly #folders = new Set<string>();
  readonly #watchers: Deno.FsWatcher[] = [];
  readonly #settleMs: number;
  #cancel = (): void => {};

  /** With a `settleMs` of 0, even a file that is written without a pause is reported. */
  constructor(isWatched: (path: string) => boolean, onSave: () => void, settleMs = SETTLE_MS) {
    this.#settleMs = settleMs;
    this.#isWatched = isWatched;
    this.#onSave = onSave;
  }

  add(folders: Iterable<string>): void {
    const wanted = new Set(folders);
    // A folder that is deleted and made again must be watched anew.
    for (const folder of this.#folders.difference(wanted)) {
      if (!infoOf(folder)) this.#folders.delete(folder);
    }
    const added = [...wanted.difference(this.#folders)];
    if (added.length === 0) return;
    const events = Deno.watchFs(added, { recursive: false });
    for (const folder of added) this.#folders.add(folder);
    this.#watchers.push(events);
    (async () => {
      for await (const { kind, paths } of events) {
        if (kind === "access" || !paths.some(this.#isWatched)) continue;
        this.#cancel();
        if (this.#settleMs === 0) this.#onSave();
        else this.#cancel = after(this.#settleMs, this.#onSave);
      }
    })();
  }

  [Symbol.dispose](): void {
    this.#cancel();
    for (const events of this.#watchers.splice(0)) events.close();
  }
}
