/** Every stdio message that the direct path leaves, in the hands of the SDK. */
import {
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type JSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { classify, ErrorCode } from "../../protocol/jsonrpc.ts";
import type { Host } from "../host.ts";
import { HostedServer } from "./server.ts";

export interface SdkConnection {
  deliver(message: unknown): void;
  close(): Promise<void>;
}

export function serveConnection(
  host: Host,
  send: (message: JSONRPCMessage) => void,
): SdkConnection {
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: (message) => Promise.resolve(send(message)),
  };
  const { close } = serveStdio(({ era }) => new HostedServer(host, era).follow(), { transport });
  return {
    close,
    deliver(message): void {
      if (
        isJSONRPCRequest(message) || isJSONRPCNotification(message) || isJSONRPCResponse(message)
      ) {
        return transport.onmessage?.(message);
      }
      // The SDK would drop it in silence, and its sender would wait for ever.
      const rpc = classify(message);
      if (rpc.kind !== "request") return;
      const error = {
        code: ErrorCode.invalidRequest,
        message: "Invalid request: it is not valid JSON-RPC for MCP",
      };
      send({ jsonrpc: "2.0", id: rpc.id as string | number, error });
    },
  };
}
