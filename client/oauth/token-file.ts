import { dirname } from "node:path";
import { usage } from "../../failure.ts";
import { isObject, tryParseJson } from "../../protocol/json.ts";
import { replaceFile } from "../../system/new-file.ts";
import { fileFailure } from "../../system/text-file.ts";
import { sleep } from "../../system/timers.ts";
import type { Grant } from "./token-format.ts";

const VERSION = 1;
const LOCK_PATIENCE_MS = 120_000;
const LOCK_POLL_MS = 20;

/** The user's grants, one for each issuer and resource. */
export class TokenFile {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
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
