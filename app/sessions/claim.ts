/** The right to hold the session of one name. The system frees it when its process ends. */
import { dirname } from "node:path";
import { infoOf } from "../../system/file-info.ts";
import { fileFailure } from "../../system/text-file.ts";
import type { Settings } from "../settings.ts";
import { readRecord, sessionFolder, sessionPath, type SessionRecord } from "./store.ts";

/** macOS allows the path of a socket 104 bytes. */
const MAX_SOCKET_PATH = 100;
const isWindows = Deno.build.os === "windows";

/** When a process began, or nothing if there is no such process or no `ps`. */
export function startTimeOf(pid: number): string {
  try {
    const args = ["-o", "lstart=", "-p", String(pid)];
    const { stdout } = new Deno.Command("ps", { args, env: { LC_ALL: "C", TZ: "UTC" } })
      .outputSync();
    return new TextDecoder().decode(stdout).trim();
  } catch {
    return "";
  }
}

/** A server that ignores the end of its input outlives a holder that was killed. */
export function endLeftServer(child: SessionRecord["child"]): void {
  if (!child?.started || startTimeOf(child.pid) !== child.started) return;
  try {
    Deno.kill(-child.pid, "SIGKILL");
  } catch { /* It has just ended. */ }
}

function remove(path: string): void {
  try {
    Deno.removeSync(path);
  } catch { /* It is gone already. */ }
}

export class Claim implements Disposable {
  readonly #settings: Settings;
  readonly #name: string;
  readonly #lock: Deno.FsFile;
  #address: string | undefined;

  private constructor(settings: Settings, name: string, lock: Deno.FsFile) {
    this.#settings = settings;
    this.#name = name;
    this.#lock = lock;
  }

  /** Gives nothing while another process has it. Clears away what a holder that was killed left. */
  static take(settings: Settings, name: string): Claim | undefined {
    const path = sessionPath(settings, name, "lock");
    while (true) {
      const lock = openLock(sessionFolder(settings), path);
      const isLocked = lock.tryLockSync(true);
      // The last holder may have removed the file between its opening and its locking.
      if (isLocked && lock.statSync().ino === infoOf(path)?.ino) {
        const claim = new Claim(settings, name, lock);
        claim.#clear(readRecord(settings, name));
        return claim;
      }
      lock.close();
      if (!isLocked) return undefined;
    }
  }

  /** Where to listen: in a folder that only this user may enter, or under a name that only they know. */
  newAddress(): string {
    const beside = sessionPath(this.#settings, this.#name, "sock");
    if (isWindows) return this.#address = `\\\\.\\pipe\\mcplab-${crypto.randomUUID()}`;
    const fits = new TextEncoder().encode(beside).length <= MAX_SOCKET_PATH;
    return this.#address = fits
      ? beside
      : `${Deno.makeTempDirSync({ dir: "/tmp", prefix: "mcplab-" })}/s`;
  }

  [Symbol.dispose](): void {
    this.#clear({ address: this.#address });
    remove(sessionPath(this.#settings, this.#name, "lock"));
    this.#lock.close();
  }

  #clear({ address, child }: Partial<SessionRecord> = {}): void {
    const beside = sessionPath(this.#settings, this.#name, "sock");
    remove(sessionPath(this.#settings, this.#name, "json"));
    remove(beside);
    if (address?.startsWith("/tmp/mcplab-") && address !== beside) {
      [address, dirname(address)].forEach(remove);
    }
    endLeftServer(child);
  }
}

function openLock(folder: string, path: string): Deno.FsFile {
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!isWindows) Deno.chmodSync(folder, 0o700);
    return Deno.openSync(path, { write: true, create: true, mode: 0o600 });
  } catch (error) {
    throw fileFailure("write", path, error);
  }
}
