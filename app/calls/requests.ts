/** Any request, with parameters as a person writes them. */
import { inputSchemaOf } from "../../client/catalog.ts";
import { RpcFailure } from "../../client/failures.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { assign } from "../../schema/coerce.ts";
import type { GivenArguments } from "./calls.ts";
import type { ResolvedTarget } from "../targets/targets.ts";
import type { ConnectOptions, Workspace } from "../workspace.ts";

const TEXT = { type: "string" };
const TEXTS = { type: "object", additionalProperties: TEXT };
const PAGED = { cursor: TEXT };
const OF_RESOURCE = { uri: TEXT };
const OF_TASK = { taskId: TEXT };

/** The parameters that the specification makes strings, even where they look like numbers. */
const PARAMETERS = new Map<string, JsonObject>(Object.entries({
  "completion/complete": {
    ref: TEXTS,
    argument: TEXTS,
    context: { properties: { arguments: TEXTS } },
  },
  "prompts/get": { name: TEXT, arguments: TEXTS },
  "prompts/list": PAGED,
  "resources/list": PAGED,
  "resources/read": OF_RESOURCE,
  "resources/subscribe": OF_RESOURCE,
  "resources/templates/list": PAGED,
  "resources/unsubscribe": OF_RESOURCE,
  "tasks/cancel": OF_TASK,
  "tasks/get": OF_TASK,
  "tasks/list": PAGED,
  "tasks/result": OF_TASK,
  "tools/call": { name: TEXT },
  "tools/list": PAGED,
}));

/** The methods that 2026-07-28 no longer has. */
const LEGACY_METHODS = ["ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"];

/** Nothing is validated, and the result is as the server sent it. */
export async function sendRequest(
  session: Session,
  method: string,
  { whole, assignments = [] }: GivenArguments = {},
  options?: RequestOptions,
): Promise<JsonObject> {
  const properties = PARAMETERS.get(method) ?? {};
  let params = assign({ properties }, assignments, whole);
  if (method === "tools/call" && assignments.some(({ key }) => key.startsWith("arguments."))) {
    const tool = (await session.list("tools", options)).find(({ name }) => name === params.name);
    const schema = tool && inputSchemaOf(tool);
    // The references of the tool's schema lead to the root.
    const root = { $defs: schema?.$defs, definitions: schema?.definitions };
    params = assign(
      { ...root, properties: { ...properties, arguments: schema } },
      assignments,
      whole,
    );
  }
  return await session.request(method, params, options);
}

/** Where the protocol is left to be found, a method that only the older era has is sent in that. */
export async function requestOf(
  workspace: Workspace,
  target: ResolvedTarget,
  options: ConnectOptions,
  method: string,
  given?: GivenArguments,
): Promise<JsonObject> {
  const session = await workspace.open(target, options);
  try {
    return await sendRequest(session, method, given);
  } catch (error) {
    const isRemoved = error instanceof RpcFailure &&
      error.error.code === ErrorCode.methodNotFound &&
      session.isModern && LEGACY_METHODS.includes(method);
    if (!isRemoved) throw error;
    const cause = `Protocol version ${session.protocolVersion} has no ${method}`;
    if (options.protocol === "modern" || target.kind === "session") {
      const hint = `${cause}. Connect with --protocol legacy.`;
      throw new Failure(error.code, error.message, { hint, cause: error });
    }
    workspace.notice(`${cause}, so the request is sent with an earlier protocol version.`);
    await session.close();
    return await requestOf(workspace, target, { ...options, protocol: "legacy" }, method, given);
  }
}
