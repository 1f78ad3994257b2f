import {
  createRequestStateCodec,
  isInputRequiredResult,
  type JSONRPCRequest,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { canonicalJson } from "../../protocol/json.ts";

export type Middleware = (
  request: JSONRPCRequest,
  context: ServerContext,
  next: (request: JSONRPCRequest, context: ServerContext) => Promise<Result>,
) => Promise<Result>;

/** Time for a person to answer. */
export const STATE_SECONDS = 600;

type Bound = ServerContext & { request: JSONRPCRequest };

/**
 * Signs all request state on its way out and checks it on its way in, so a handler reads only what
 * it wrote itself, for the same request.
 */
export function sealingState(secret: string | undefined): Middleware {
  const codec = createRequestStateCodec<string>({
    key: secret ?? crypto.getRandomValues(new Uint8Array(32)),
    ttlSeconds: STATE_SECONDS,
    bind(context): string {
      const { method, params } = (context as Bound).request;
      return canonicalJson([method, params?.name, params?.uri, params?.arguments ?? {}]);
    },
  });
  return async (request, context, next) => {
    const bound: Bound = { ...context, request };
    const sealed = context.mcpReq.requestState();
    if (sealed !== undefined) {
      const state = await codec.verify(String(sealed), bound).catch(() => {
        throw new ProtocolError(
          ProtocolErrorCode.InvalidParams,
          "Invalid or expired requestState",
          {
            reason: "invalid_request_state",
          },
        );
      });
      context = { ...context, mcpReq: { ...context.mcpReq, requestState: () => state as never } };
    }
    const result = await next(request, context);
    if (!isInputRequiredResult(result) || result.requestState === undefined) return result;
    return { ...result, requestState: await codec.mint(result.requestState, bound) };
  };
}
