import { dirname } from "node:path";
import { messageOf, usage } from "../../failure.ts";
import { isObject, tryParseJson } from "../../protocol/json.ts";
import { replaceFile } from "../../system/new-file.ts";
import { fileFailure } from "../../system/text-file.ts";
import { sleep } from "../../system/timers.ts";
import type { Grant } from "./token-format.ts";

const VERSION = 1;
const LOCK_PATIENCE_MS = 120_000;
const LOCK_POLL_MS = 20;
/** By how much a refresh may lengthen the file. */
const SPARE_BYTES = 32 * 1024;

/** Space on the disk that is held for one write. */
export interface Room extends Disposable {
  write(grants: Grant[]): void;
}

/** Random bytes, which a file system cannot compress. */
function noise(length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; at += SPARE_BYTES) {
    crypto.getRandomValues(bytes.subarray(at, at + SPARE_BYTES));
  }
  return bytes;
}

/** The user's grants, one for each issuer and resource. */
export class TokenFile {
  readonly path: string;
  /** Grants that could not be written. They stand in for the file while its text is `over`. */
  #unsaved: { grants: Grant[]; over: string } | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Changes whenever the file does, and is cheap enough to ask before each request. */
  revision(): string {
    try {
      const { ino, size, mtime } = Deno.statSync(this.path);
      return `${ino} ${size} ${mtime?.getTime()}`;
    } catch {
      return "";
    }
  }

  /** Needs no lock, because the file is only ever replaced whole. */
  async read(): Promise<Grant[]> {
    let text: string;
    try {
      text = Deno.readTextFileSync(this.path);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return [];
      throw fileFailure("read", this.path, error);
    }
    if (text === this.#unsaved?.over) return this.#unsaved.grants;
    const content = tryParseJson(text.trim());
    const { version, grants } = isObject(content) ? content : {} as Record<string, unknown>;
    if (typeof version === "number" && version > VERSION) {
      throw usage(
        `${this.path} has version ${version}, and this mcplab reads version ${VERSION}.`,
        "Use the newer mcplab that wrote it, or move the file away and log in again.",
      );
    }
    const { GRANTS } = await import("./token-format.ts");
    const parsed = GRANTS.safeParse(grants);
    if (version === VERSION && parsed.success) return parsed.data;
    const place = version === VERSION ? ["grants", ...parsed.error!.issues[0]!.path] : ["version"];
    const problem = isObject(content) ? `${place.join(".")} is wrong` : "it is not a JSON object";
    throw usage(
      `The token file ${this.path} is damaged: ${problem}.`,
      "It is left as it is. Repair it, or move it away and log in again.",
    );
  }

  /** Runs `work` while no other command can change the file. `signal` ends only the wait. */
  async exclusively<T>(
    signal: AbortSignal,
    work: (grants: Grant[], write: (grants: Grant[]) => void) => T | Promise<T>,
  ): Promise<T> {
    // The system drops the lock with the process, so a crash leaves nothing stale.
    using lock = this.#openLock();
    for (const deadline = Date.now() + LOCK_PATIENCE_MS; !lock.tryLockSync(true);) {
      signal.throwIfAborted();
      if (Date.now() > deadline) {
        throw usage(
          `Another mcplab keeps ${this.path} locked.`,
          "End that command, and try again.",
        );
      }
      await sleep(LOCK_POLL_MS);
    }
    return await work(await this.read(), (grants) => this.#write(grants));
  }

  /**
   * For tokens that cannot be had twice, under the lock. It fails at once on a full disk. If the
   * write fails all the same, the grants are kept for this process and for `saveUnsaved`.
   */
  reserveRoom(warn: (text: string) => void): Room {
    const spare = `${this.path}.room`;
    const release = (): void => {
      try {
        Deno.removeSync(spare);
      } catch { /* It is gone already. */ }
    };
    let over: string;
    try {
      over = Deno.readTextFileSync(this.path);
      Deno.writeFileSync(spare, noise(over.length + SPARE_BYTES), { mode: 0o600 });
    } catch (error) {
      release();
      const { message } = fileFailure("write", this.path, error);
      throw usage(
        `The token was not refreshed, because a new one could not be stored. ${message}`,
        "Make room there, and try again. You are still logged in.",
      );
    }
    const write = (grants: Grant[]): void => {
      release();
      try {
        this.#write(grants);
        this.#unsaved = undefined;
      } catch (error) {
        this.#unsaved = { grants, over };
        warn(
          `The new token is not stored yet, and is lost if that fails again. ${messageOf(error)}`,
        );
      }
    };
    return { write, [Symbol.dispose]: release };
  }

  /** Tries again to store what a refresh could not. */
  async saveUnsaved(): Promise<void> {
    if (!this.#unsaved) return;
    await this.exclusively(AbortSignal.any([]), (grants, write) => write(grants));
    this.#unsaved = undefined;
  }

  #openLock(): Deno.FsFile {
    try {
      Deno.mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      return Deno.openSync(`${this.path}.lock`, { write: true, create: true, mode: 0o600 });
    } catch (error) {
      throw fileFailure("write", this.path, error);
    }
  }

  #write(grants: Grant[]): void {
    const text = `${JSON.stringify({ version: VERSION, grants }, null, 2)}\n`;
    replaceFile(this.path, text, { overwrite: true, mode: 0o600 });
  }
}
