/**
 * The direct path: the plainest requests, answered without loading or building the SDK's server.
 * It knows no errors but those of a call. Whatever it does not recognise in full is left to the
 * SDK, and a differential test holds the two to the same replies.
 */
import { isObject, type JsonObject } from "../protocol/json.ts";
import { ErrorCode, type RequestId } from "../protocol/jsonrpc.ts";
import { serialize } from "../protocol/message.ts";
import {
  CAPABILITIES_KEY,
  claimsModern,
  CLIENT_INFO_KEY,
  LOG_LEVEL_KEY,
  RESERVED_PREFIX,
  VERSION_KEY,
} from "../protocol/meta.ts";
import { CALL_METHODS, LISTINGS } from "../protocol/methods.ts";
import { LEGACY_VERSIONS, MODERN_VERSION, toModernResult } from "../protocol/versions.ts";
import { isLargeInteger } from "./large-ids.ts";
import { DECLARED_KINDS, type ServerRegistry } from "./registry.ts";
import { type Callee, ErrorReply } from "./tools/callee.ts";

// Plain functions, not zod: these run on every request, and at the start of every process.
type Check = (value: unknown) => boolean;

const isString: Check = (value) => typeof value === "string";
const isId: Check = (value) =>
  isString(value) || Number.isSafeInteger(value) || isLargeInteger(value);
const oneOf = (...values: unknown[]): Check => (value) => values.includes(value);

type Checks = Record<string, Check>;

/** An object with the `required` fields, any of the `optional` ones, and no other unless it is `free`. */
function fields(required: Checks, optional: Checks = {}, free?: (key: string) => boolean): Check {
  const checks = new Map(Object.entries({ ...required, ...optional }));
  const needed = Object.keys(required);
  return (value) => {
    if (!isObject(value)) return false;
    for (const key in value) if (!(checks.get(key)?.(value[key]) ?? free?.(key))) return false;
    return needed.every((key) => key in value);
  };
}

const isEmpty = fields({});
const isRecordOfObjects: Check = (value) => isObject(value) && Object.values(value).every(isObject);
const isRecordOfStrings: Check = (value) => isObject(value) && Object.values(value).every(isString);
const isClient = fields(
  { name: isString, version: isString },
  { title: isString, description: isString, websiteUrl: isString },
);
const isCapabilities = fields({}, {
  elicitation: fields({}, {
    form: fields({}, { applyDefaults: oneOf(true, false) }),
    url: isEmpty,
  }),
  sampling: fields({}, { context: isEmpty, tools: isEmpty }),
  roots: fields({}, { listChanged: oneOf(true, false) }),
  experimental: isRecordOfObjects,
  extensions: isRecordOfObjects,
});
/** Hosts put keys of their own into `_meta`, such as `traceparent`. */
const isUnreserved = (key: string): boolean => !key.startsWith(RESERVED_PREFIX);
const isLegacyMeta = fields({}, { progressToken: isId }, isUnreserved);
const isModernMeta = fields({
  [VERSION_KEY]: oneOf(MODERN_VERSION),
  [CAPABILITIES_KEY]: isCapabilities,
}, {
  [CLIENT_INFO_KEY]: isClient,
  [LOG_LEVEL_KEY]: oneOf("debug", "info", "notice", "warning", "error"),
  progressToken: isId,
}, isUnreserved);
const isRequest = fields({ jsonrpc: oneOf("2.0"), id: isId, method: isString }, {
  params: isObject,
});

const LIST_METHODS = DECLARED_KINDS.map((kind) => LISTINGS[kind].method);

const MODERN_PARAMS = new Map<string, Check>([
  ["tools/call", fields({ name: isString, _meta: isModernMeta }, { arguments: isObject })],
  [
    "prompts/get",
    fields({ name: isString, _meta: isModernMeta }, { arguments: isRecordOfStrings }),
  ],
  ["resources/read", fields({ uri: isString, _meta: isModernMeta })],
  ...LIST_METHODS.map((method) => [method, fields({ _meta: isModernMeta })] as const),
  ["server/discover", fields({ _meta: isModernMeta })],
]);
const LEGACY_PARAMS = new Map<string, Check>([
  ["tools/call", fields({ name: isString }, { arguments: isObject, _meta: isLegacyMeta })],
  [
    "prompts/get",
    fields({ name: isString }, { arguments: isRecordOfStrings, _meta: isLegacyMeta }),
  ],
  ["resources/read", fields({ uri: isString }, { _meta: isLegacyMeta })],
  ...LIST_METHODS.map((method) => [method, fields({}, { _meta: isLegacyMeta })] as const),
  ["ping", fields({}, { _meta: isLegacyMeta })],
  [
    "initialize",
    fields({
      protocolVersion: oneOf(...LEGACY_VERSIONS),
      capabilities: isCapabilities,
      clientInfo: isClient,
    }),
  ],
]);

export const isInitialized: Check = fields(
  { jsonrpc: oneOf("2.0"), method: oneOf("notifications/initialized") },
  { params: isEmpty },
);

export interface PlainRequest {
  id: RequestId;
  method: string;
  modern: boolean;
  params: {
    name?: string;
    uri?: string;
    arguments?: JsonObject;
    protocolVersion?: string;
    _meta?: { progressToken?: RequestId };
  };
  /** Present for a call. */
  callee?: Callee;
}

function calleeOf(
  method: string,
  params: JsonObject,
  registry: ServerRegistry,
): Callee | undefined {
  if (method === "resources/read") return registry.resources.find(params.uri as string);
  if (method === "prompts/get") return registry.prompts.get(params.name as string);
  const tool = registry.tools.get(params.name as string);
  return tool?.mirrorsHeaders ? undefined : tool;
}

export function recognise(message: unknown, registry: ServerRegistry): PlainRequest | undefined {
  if (!isRequest(message)) return undefined;
  const { id, method, params = {} } = message as {
    id: RequestId;
    method: string;
    params?: JsonObject;
  };
  const modern = claimsModern(message);
  if (!(modern ? MODERN_PARAMS : LEGACY_PARAMS).get(method)?.(params)) return undefined;
  if (registry.sdkMethods.has(method)) return undefined;
  // The SDK leaves out what a tool says of tasks, which 2026-07-28 does not have.
  if (method === "tools/list" && modern && registry.offersTasks) return undefined;
  if (!CALL_METHODS.includes(method)) return { id, method, modern, params };
  const callee = calleeOf(method, params, registry);
  return callee && !callee.elicits && !callee.prepare
    ? { id, method, modern, params, callee }
    : undefined;
}

/** The parts of replies that are the same for every caller, as JSON text. */
interface CachedJson {
  /** What 2026-07-28 adds to a result, by method. */
  stamps: Map<string, string>;
  lists: Map<string, string>;
}

const caches = new WeakMap<ServerRegistry, CachedJson>();

function cacheOf(registry: ServerRegistry): CachedJson {
  let cache = caches.get(registry);
  if (!cache) caches.set(registry, cache = { stamps: new Map(), lists: new Map() });
  return cache;
}

/** An object's JSON without its braces. */
const fieldsJson = (result: object): string => serialize(result).slice(1, -1);

function stampOf(registry: ServerRegistry, method: string): string {
  const { stamps } = cacheOf(registry);
  return stamps.get(method) ??
    stamps.getOrInsert(method, `,${fieldsJson(toModernResult({}, method, registry.info))}`);
}

function reply(
  { id, method, modern }: PlainRequest,
  registry: ServerRegistry,
  json: string,
): string {
  const stamp = modern ? stampOf(registry, method) : "";
  return `{"jsonrpc":"2.0","id":${serialize(id)},"result":{${json}${stamp}}}`;
}

export function callReply(
  request: PlainRequest,
  registry: ServerRegistry,
  result: JsonObject | ErrorReply,
): string {
  const { id, method, modern } = request;
  if (result instanceof ErrorReply) {
    const { error } = result;
    const isMissing = modern && error.code === ErrorCode.resourceNotFound;
    const code = isMissing ? ErrorCode.invalidParams : error.code;
    return serialize({ jsonrpc: "2.0", id, error: { ...error, code } });
  }
  return modern && result._meta !== undefined
    ? serialize({ jsonrpc: "2.0", id, result: toModernResult(result, method, registry.info) })
    : reply(request, registry, fieldsJson(result));
}

/** The reply to anything but a call. */
export function plainReply(request: PlainRequest, registry: ServerRegistry): string {
  const { method, params: { protocolVersion } } = request;
  const { capabilities, instructions, info: serverInfo } = registry;
  const kind = DECLARED_KINDS.find((kind) => LISTINGS[kind].method === method);
  const json = kind
    ? cacheOf(registry).lists.getOrInsertComputed(
      kind,
      () => fieldsJson({ [kind]: registry.listing(kind) }),
    )
    : method === "server/discover"
    ? fieldsJson({ supportedVersions: [MODERN_VERSION], capabilities, instructions })
    : method === "initialize"
    ? fieldsJson({ protocolVersion, capabilities, serverInfo, instructions })
    : "";
  return reply(request, registry, json);
}
