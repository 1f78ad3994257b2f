import type { FetchFunction } from "../trace/http-tap.ts";

/** Stops the timeout for as long as `waiting` takes, such as while a person signs in. */
export type Hold = <T>(waiting: Promise<T>) => Promise<T>;

/** Wraps `send` so that it carries credentials, and gets them when the server asks for them. */
export type Authorizer = (send: FetchFunction, hold: Hold) => FetchFunction;

export interface HttpTarget {
  kind: "http";
  label: string;
  url: string;
  headers: Record<string, string>;
  /** Known to speak the old HTTP+SSE transport, which is otherwise the fallback. */
  sse?: boolean;
  authorize?: Authorizer;
  /** Stands in for the network: a server in this process. */
  fetch?: FetchFunction;
}

export interface StdioTarget {
  kind: "stdio";
  label: string;
  command: string[];
  /** The whole environment of the process. */
  env: Record<string, string>;
  cwd?: string;
}

export type Target = HttpTarget | StdioTarget;

export function inProcess(label: string, fetch: FetchFunction): HttpTarget {
  return { kind: "http", label, url: "http://localhost/mcp", headers: {}, fetch };
}
