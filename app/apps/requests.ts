/** What an MCP App may ask of its own server. */
import { isVisibleTo } from "../../client/apps.ts";
import { type Catalog, isReadOnly, type ToolInfo } from "../../client/catalog.ts";
import { RpcFailure } from "../../client/failures.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { messageOf } from "../../failure.ts";
import { asText, isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode, type RpcError } from "../../protocol/jsonrpc.ts";

export type AppReply = { result: JsonObject } | { error: RpcError };

export interface AppServer {
  session(): Promise<Session>;
  catalog(): Catalog;
  /** Asked before each call of a tool that is not marked read-only. */
  approve(tool: ToolInfo, values: JsonObject): Promise<boolean>;
}

/** The code that the extension uses for all that a host refuses. */
const REFUSED = -32000;

export function refusal(message: string, code: number = REFUSED): AppReply {
  return { error: { code, message } };
}

async function callTool(
  server: AppServer,
  { name, arguments: values = {} }: JsonObject,
  options: RequestOptions,
): Promise<AppReply> {
  const tool = server.catalog().tools.find((tool) => tool.name === name);
  if (!tool) {
    return refusal(`The app's server has no tool called ${asText(name)}.`, ErrorCode.invalidParams);
  }
  if (!isVisibleTo("app", tool)) {
    return refusal(`An app may not call ${tool.name}, since the tool's visibility lacks "app".`);
  }
  if (!isObject(values)) {
    return refusal("The arguments are not an object.", ErrorCode.invalidParams);
  }
  if (!isReadOnly(tool) && !await server.approve(tool, values)) {
    return refusal(`The user did not allow the call of ${tool.name}.`);
  }
  return { result: await (await server.session()).callTool(tool, values, options) };
}

/** Never rejects. */
export async function answerApp(
  server: AppServer,
  method: string,
  params: JsonObject,
  options: RequestOptions,
): Promise<AppReply> {
  try {
    switch (method) {
      case "tools/call":
        return await callTool(server, params, options);
      case "resources/read":
        return { result: await (await server.session()).readResource(asText(params.uri), options) };
      case "resources/list":
        return { result: { resources: server.catalog().resources } };
      case "resources/templates/list":
        return { result: { resourceTemplates: server.catalog().resourceTemplates } };
      default:
        return refusal(`An app cannot send ${method} to its server.`, ErrorCode.methodNotFound);
    }
  } catch (error) {
    return error instanceof RpcFailure ? { error: error.error } : refusal(messageOf(error));
  }
}
