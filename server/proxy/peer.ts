/** A server as stdio has it, whatever it really is: lines go in, and lines come out. */
import { Failure, messageOf } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { paramsOf } from "../../protocol/jsonrpc.ts";
import { idKey } from "../../protocol/pending.ts";

export interface Peer {
  /** Takes one line, without its newline. */
  send(line: string): void;
  /** Gives the reason, once no more lines can come. */
  readonly ended: Promise<Failure>;
  stop(): Promise<void>;
}

/** Starts one conversation with the server. */
export type Dial = (onLine: (line: string) => void) => Peer;

const INTERNAL_ERROR = -32603;

/** The key of the request that `part` cancels, if it is a cancellation. */
export function cancelledKey(part: JsonObject): string | undefined {
  return part.method === "notifications/cancelled" ? idKey(paramsOf(part).requestId) : undefined;
}

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure("unreachable", messageOf(error));
}

/** The reply to a request that the server will never answer. */
export function failureLine(key: string, { message, details, hint = "" }: Failure): string {
  const text = ["mcplab proxy:", message, ...details, hint].join(" ").trim();
  const error = JSON.stringify({ code: INTERNAL_ERROR, message: text });
  return `{"jsonrpc":"2.0","id":${key},"error":${error}}`;
}
