/** The log of a running server, on stderr: a line for each call, and the detail of each fault. */
import type { RequestId } from "../protocol/jsonrpc.ts";
import { detailOf, faultText } from "../report/server-fault.ts";
import { escapeControls, oneLine } from "../report/text.ts";
import type { CallStatus, HostLog } from "../server/host.ts";
import type { Secrets } from "../trace/secrets.ts";
import { stderr } from "./output.ts";

const FLUSH_MS = 100;
const FLUSH_LENGTH = 64 * 1024;

/** Lines are gathered and written together, since a write costs more than a call. */
export class ServerLog implements HostLog {
  readonly #secrets: Secrets;
  readonly #json: boolean;
  readonly #quiet: boolean;
  #pending = "";
  #timer: ReturnType<typeof setTimeout> | undefined;
  #now = 0;
  #time = "";

  constructor(secrets: Secrets, flags: { json?: boolean; quiet?: boolean }) {
    this.#secrets = secrets;
    this.#json = flags.json ?? false;
    this.#quiet = flags.quiet ?? false;
  }

  call(id: RequestId, tool: string, outcome: CallStatus, ms: number): void {
    if (this.#quiet) return;
    const time = this.#timestamp();
    // The id is the caller's own text.
    const shown = typeof id !== "string"
      ? JSON.stringify(id)
      : JSON.stringify(oneLine(this.#secrets.redactText(id), 64));
    ms = Math.round(ms * 100) / 100;
    this.#pending += this.#json
      ? `{"time":"${time}","id":${shown},"tool":${
        JSON.stringify(tool)
      },"outcome":"${outcome}","ms":${ms}}\n`
      : `${time} call id=${shown} tool=${tool} outcome=${outcome} ms=${ms}\n`;
    if (this.#pending.length > FLUSH_LENGTH) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  fault(reference: string, subject: string, error: unknown): void {
    const time = this.#timestamp();
    const safe = (text: string): string => this.#secrets.redactText(text);
    this.#pending += this.#json
      ? `${
        escapeControls(JSON.stringify({ time, reference, subject, error: safe(detailOf(error)) }))
      }\n`
      : `${time} ${escapeControls(safe(faultText(reference, subject, error)))}\n`;
    this.flush();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    stderr.write(this.#pending);
    this.#pending = "";
  }

  #timestamp(): string {
    const now = Date.now();
    if (now !== this.#now) [this.#now, this.#time] = [now, new Date(now).toISOString()];
    return this.#time;
  }
}
