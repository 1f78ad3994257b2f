import type { JsonObject } from "../../protocol/json.ts";
import { ErrorCode, type RpcError } from "../../protocol/jsonrpc.ts";
import type { RunContext } from "../definition.ts";

/** The input for the module's function, or what is wrong with the arguments. */
export type Parsed = { input: JsonObject } | { problem: string };

/** What a `Call` runs: a tool, a prompt, or a resource at one URI. */
export interface Callee<Result = JsonObject | ErrorReply> {
  readonly method: "tools/call" | "prompts/get" | "resources/read";
  readonly name: string;
  /** Set once it has elicited: from then on its calls go straight to the SDK. */
  elicits: boolean;
  parse(args: JsonObject): Promise<Parsed>;
  /** Present where a call may become a task. It gives the input of `run`, before that happens. */
  prepare?(input: JsonObject, context: RunContext): JsonObject | Promise<JsonObject>;
  run(input: JsonObject, context: RunContext): unknown;
  /** Throws if what was returned is no result. */
  resultOf(returned: unknown): Promise<Result>;
  failureOf(message: string, isInvalid: boolean): Result;
}

/** A tool fails with a result. A prompt or a resource fails with a JSON-RPC error. */
export class ErrorReply {
  readonly error: RpcError;

  constructor(error: RpcError) {
    this.error = error;
  }

  static of(message: string, isInvalid: boolean): ErrorReply {
    const code = isInvalid ? ErrorCode.invalidParams : ErrorCode.internalError;
    return new ErrorReply({ code, message });
  }
}
