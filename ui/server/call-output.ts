import type { Session } from "../../client/session.ts";
import { StderrDuring } from "../../client/stderr-during.ts";
import { asText, type JsonObject } from "../../protocol/json.ts";

const MOST_LOG_MESSAGES = 200;
const LONGEST_LINE = 10_000;
/** Pages fetch a call's details at each change, so they are told at most this often. */
const CHANGE_MS = 100;

export interface LogMessage {
  level: string;
  logger?: string;
  text: string;
}

export interface CallOutput {
  stderr: string[];
  logs: LogMessage[];
  /** How many earlier log messages are no longer kept. */
  droppedLogs?: number;
}

/**
 * Keeps what a server logs and writes on stderr while a call runs. Neither need say which call it
 * is about, so calls that run at once each get all of it.
 */
export class OutputWatch {
  readonly #session: Session;
  readonly #output: CallOutput;
  readonly #redact: (text: string) => string;
  readonly #onChange: () => void;
  readonly #stderr: StderrDuring;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    session: Session,
    output: CallOutput,
    redact: (text: string) => string,
    onChange: () => void,
  ) {
    this.#session = session;
    this.#output = output;
    this.#redact = redact;
    this.#onChange = onChange;
    this.#stderr = new StderrDuring(session);
    session.listeners.add(this.#onNotification);
    session.stderrListeners.add(this.#changed);
  }

  /** Brings the output up to date at once. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#output.stderr = this.#stderr.soFar().map((line) => this.#shown(line));
  }

  /** stderr can arrive after the reply, so this waits a moment for it. */
  async end(): Promise<void> {
    this.#session.listeners.delete(this.#onNotification);
    await this.#stderr.lines();
    this.#session.stderrListeners.delete(this.#changed);
    this.#stderr[Symbol.dispose]();
    if (this.#timer !== undefined) this.#publish();
  }

  readonly #onNotification = (method: string, { level, logger, data }: JsonObject): void => {
    if (method !== "notifications/message") return;
    const output = this.#output;
    output.logs.push({
      level: this.#shown(asText(level)),
      logger: typeof logger === "string" ? this.#shown(logger) : undefined,
      text: this.#shown(asText(data)),
    });
    if (output.logs.length > MOST_LOG_MESSAGES) {
      output.logs.shift();
      output.droppedLogs = (output.droppedLogs ?? 0) + 1;
    }
    this.#changed();
  };

  readonly #changed = (): void => {
    this.#timer ??= setTimeout(() => this.#publish(), CHANGE_MS);
  };

  #publish(): void {
    this.flush();
    this.#onChange();
  }

  #shown(text: string): string {
    const redacted = this.#redact(text);
    return redacted.length > LONGEST_LINE ? `${redacted.slice(0, LONGEST_LINE)}…` : redacted;
  }
}
