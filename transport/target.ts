import type { Failure } from "../failure.ts";
import type { HttpSend } from "./http.ts";
import type { NetworkOptions } from "./network.ts";
import type { PauseTimeout } from "./transport.ts";

/** Wraps `send` so that it carries credentials, and gets them when the server asks for them. */
export type Authorizer = (send: HttpSend, pauseTimeout: PauseTimeout) => HttpSend;

/** The tools that a config entry turns on and off. `except` wins. */
export interface ToolFilter {
  only?: string[];
  except?: string[];
}

export interface HttpTarget {
  kind: "http";
  label: string;
  url: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  /** Known to speak the old HTTP+SSE transport, which is otherwise the fallback. */
  sse?: boolean;
  authorize?: Authorizer;
  network?: NetworkOptions;
  tools?: ToolFilter;
  /** A server in this process, which takes the place of the network. */
  inProcess?: HttpSend;
}

export interface StdioTarget {
  kind: "stdio";
  label: string;
  command: string[];
  /** The whole environment of the process. */
  env: Record<string, string>;
  /** The variables that it was given by name, as a trace may show them. */
  tracedEnv?: Record<string, string>;
  cwd?: string;
  tools?: ToolFilter;
}

/** A server that a lasting session holds. */
export interface SessionTarget {
  kind: "session";
  name: string;
  label: string;
  /** The path of its socket or named pipe. */
  address: string;
  protocolVersion: string | null;
  /** How it answers sampling requests, if it was opened with sampling. */
  sampling?: object;
  /** What to report if nobody listens there. */
  gone: Failure;
  onNotice(text: string): void;
}

export type Target = HttpTarget | StdioTarget | SessionTarget;

export const IN_PROCESS_URL = "http://localhost/mcp";

/** Whether it is reached over the network. */
export function isRemote(target: Target | undefined): boolean {
  return target?.kind === "http" && !target.inProcess;
}
