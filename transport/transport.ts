import type { Failure } from "../failure.ts";
import type { RawMessage } from "../protocol/message.ts";

/** Something that a server did wrong, and that the client could work around. */
export interface Fault {
  rule:
    | "stray-output"
    | "invalid-message"
    | "invalid-item"
    | "duplicate-name"
    | "invalid-result"
    | "unchecked-schema"
    | "broken-paging"
    | "broken-capability";
  /** The method or item at fault. */
  subject: string;
  message: string;
}

/** Stops the timeout for as long as `waiting` takes, such as while a person signs in. */
export type PauseTimeout = <T>(waiting: Promise<T>) => Promise<T>;

/** One connection to a server. It carries any message, valid or not, of any protocol version. */
export interface Transport {
  /** Rejects with a `Failure` if the message was not delivered, or will get no reply. */
  send(message: RawMessage): Promise<void>;
  /** Gives the reason, once no more messages can come. */
  readonly ended: Promise<Failure>;
  close(): Promise<void>;
  /** Present where the server is a child process. */
  readonly process?: {
    readonly pid: number;
    readonly lastStderr: string[];
    isBusy(): Promise<boolean>;
  };
}

export interface Receiver {
  /** `request` is the message whose HTTP response carried this one. */
  onMessage(message: RawMessage, request?: RawMessage): void;
  onFault?(fault: Fault): void;
  /** A line that the server's process wrote on its stderr. */
  onStderr?(line: string): void;
  /** The server had forgotten its session, and a new one is being opened. */
  onRenewal?(): void;
  pauseTimeout?: PauseTimeout;
}

/** Opens a new connection to one server. */
export type Connector = (receiver: Receiver) => Transport;
