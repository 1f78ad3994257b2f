import { Failure } from "../failure.ts";
import type { RpcError } from "../protocol/jsonrpc.ts";
import { cutBetweenWords } from "../trace/secrets.ts";
import { SEE_TRACE } from "../transport/failures.ts";

// For the front ends, which may not import a transport.
export { SEE_TRACE };

/** The server answered with a JSON-RPC error. */
export class RpcFailure extends Failure {
  readonly error: RpcError;

  constructor(method: string, error: RpcError) {
    super("protocol", `The server refused ${method} with error ${error.code}: ${error.message}`, {
      details: error.data === undefined ? [] : [cutBetweenWords(JSON.stringify(error.data), 1000)],
      hint: SEE_TRACE,
    });
    this.error = error;
  }
}

/** The server stayed silent for longer than it may. */
export class TimeoutFailure extends Failure {
  constructor(what: string, ms: number, details?: string[]) {
    const hint = "Raise the timeout with --timeout SECONDS, or see each message with --trace.";
    super("unreachable", `The server did not answer ${what} within ${ms / 1000} s.`, {
      details,
      hint,
    });
  }
}
