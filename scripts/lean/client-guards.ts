/**
 * The SDK client's checks of what kind a message is. It gets only messages that client/link.ts has
 * classified or made, so the same classifier gives the same answers, without zod.
 */
import { classify, type Rpc } from "../../protocol/jsonrpc.ts";

function guard(kind: Rpc["kind"], method?: string): (value: unknown) => boolean {
  return (value) => {
    const rpc = classify(value);
    return rpc.kind === kind && (method === undefined || "method" in rpc && rpc.method === method);
  };
}

export const isJSONRPCRequest = guard("request");
export const isJSONRPCNotification = guard("notification");
export const isJSONRPCResultResponse = guard("result");
export const isJSONRPCErrorResponse = guard("error");
export const isInitializeRequest = guard("request", "initialize");
export const isInitializedNotification = guard("notification", "notifications/initialized");
