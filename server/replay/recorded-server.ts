/** What a recording shows of each of its servers. */
import { Failure } from "../../failure.ts";
import { parseVerbatim } from "../../protocol/json-text.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { SERVER_INFO_KEY } from "../../protocol/meta.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { SKILLS_EXTENSION } from "../../protocol/skills.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { requestsOf, type TracedRequest } from "../../trace/requests.ts";
import { fitSkillsToRedaction } from "./redacted-skills.ts";

export interface Kind {
  /** The field of a result that holds the items, and the field that names one. */
  field: string;
  key: string;
  capability: string;
  /** The method that uses an item, and the least that can be said of one that was only used. */
  use?: string;
  sketch?(name: unknown, args: JsonObject[]): JsonObject;
}

/** Says which arguments were always text, so that `id=007` is sent as it was recorded. */
function schemaOf(args: JsonObject[]): JsonObject {
  const uses = Map.groupBy(args.flatMap(Object.entries), ([name]) => name);
  const properties = [...uses].map((
    [name, values],
  ) => [name, values.every(([, value]) => typeof value === "string") ? { type: "string" } : {}]);
  return { type: "object", properties: Object.fromEntries(properties), additionalProperties: true };
}

export const KINDS: ReadonlyMap<string, Kind> = new Map<string, Kind>([
  [LISTINGS.tools.method, {
    ...LISTINGS.tools,
    field: "tools",
    use: "tools/call",
    sketch: (name, args) => ({ name, inputSchema: schemaOf(args) }),
  }],
  [LISTINGS.prompts.method, {
    ...LISTINGS.prompts,
    field: "prompts",
    use: "prompts/get",
    sketch: (name, args) => ({
      name,
      arguments: [...new Set(args.flatMap(Object.keys))].map((name) => ({ name })),
    }),
  }],
  [LISTINGS.resources.method, {
    ...LISTINGS.resources,
    field: "resources",
    use: "resources/read",
    sketch: (uri) => ({ uri, name: uri }),
  }],
  [LISTINGS.resourceTemplates.method, {
    ...LISTINGS.resourceTemplates,
    field: "resourceTemplates",
  }],
  [LISTINGS.skills.method, { ...LISTINGS.skills, field: "skills" }],
]);

const HANDSHAKES = ["initialize", "server/discover"];
/** These set up a connection, and are answered anew for each. */
const SETUP_METHODS = [...HANDSHAKES, "ping", "logging/setLevel", "subscriptions/listen"];

export interface RecordedServer {
  label: string;
  info: unknown;
  capabilities: JsonObject;
  instructions: string | undefined;
  /** By method, each listing that was made, with its pages joined. */
  listings: Map<string, TracedRequest[]>;
  /** Every other request that got a reply. */
  calls: TracedRequest[];
}

export function itemsOf({ result }: TracedRequest, { field }: Kind): JsonObject[] {
  return Array.isArray(result?.[field]) ? result[field].filter(isObject) : [];
}

function joinPages({ field }: Kind, pages: TracedRequest[]): TracedRequest[] {
  const listings: TracedRequest[] = [];
  const unfinished = new Map<unknown, unknown[]>();
  for (const page of pages) {
    const { nextCursor, ...result } = page.result ?? {};
    const listed = result[field];
    const { cursor } = page.params;
    const items = cursor === undefined || cursor === null ? [] : unfinished.get(cursor);
    unfinished.delete(cursor);
    if (!items) continue;
    if (cursor === undefined || cursor === null) {
      listings.push(
        Array.isArray(listed) ? { ...page, result: { ...result, [field]: items } } : page,
      );
    }
    if (Array.isArray(listed)) { for (const item of listed) items.push(item); }
    if (nextCursor !== undefined && nextCursor !== cursor) unfinished.set(nextCursor, items);
  }
  // A server that was asked too early, or in the wrong era, may have listed later all the same.
  const made = listings.filter(({ result }) => result);
  return made.length > 0 ? made : listings;
}

/** A host that has a list from an earlier day calls without asking for it. */
function sketchOf(kind: Kind, calls: TracedRequest[]): TracedRequest[] {
  const used = calls.filter(({ method, result }) => method === kind.use && result);
  const items = [...Map.groupBy(used, ({ params }) => params[kind.key])].map(([name, uses]) =>
    kind.sketch!(name, uses.map(({ params }) => params.arguments).filter(isObject))
  );
  return used.slice(0, 1).map((call) => ({ ...call, result: { [kind.field]: items } }));
}

function recordedServer(label: string, requests: TracedRequest[]): RecordedServer {
  const handshake = requests.findLast(({ method, result }) => result && HANDSHAKES.includes(method))
    ?.result;
  const calls = requests.filter(({ method }) =>
    !SETUP_METHODS.includes(method) && !KINDS.has(method)
  );
  const listings = new Map([...KINDS].map(([method, kind]) => {
    const made = joinPages(kind, requests.filter((traced) => traced.method === method));
    return [method, made.length > 0 ? made : sketchOf(kind, calls)];
  }));
  const capabilities = { ...isObject(handshake?.capabilities) ? handshake.capabilities : {} };
  for (const [capability, kinds] of Map.groupBy(KINDS, ([, kind]) => kind.capability)) {
    // A list that nobody asked for is unknown, which is not the same as empty.
    if (kinds.every(([method]) => listings.get(method)!.length === 0)) {
      delete capabilities[capability];
    } else if (!handshake) capabilities[capability] = {};
  }
  const { [SKILLS_EXTENSION]: skills, ...extensions } = isObject(capabilities.extensions)
    ? capabilities.extensions
    : {} as JsonObject;
  if (listings.get(LISTINGS.skills.method)!.length > 0) {
    capabilities.extensions = { ...extensions, [SKILLS_EXTENSION]: skills ?? {} };
  } else if (skills) capabilities.extensions = extensions;
  const meta = (handshake ?? requests[0]!.result)?._meta;
  const info = handshake?.serverInfo ?? (isObject(meta) ? meta[SERVER_INFO_KEY] : undefined);
  const { instructions } = handshake ?? {};
  return {
    label,
    info: info ?? { name: label, version: "" },
    capabilities,
    instructions: typeof instructions === "string" ? instructions : undefined,
    listings,
    calls,
  };
}

/** A result is replayed with its numbers and the order of its keys as they were sent. */
async function* asWritten(
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>,
): AsyncGenerator<TraceEvent> {
  for await (const event of events) {
    const written = event.type === "message" && event.from === "server" && event.text &&
      parseVerbatim(event.text);
    yield isObject(written) && event.type === "message" && "result" in written
      ? { ...event, message: { ...event.message as JsonObject, result: written.result } }
      : event;
  }
}

/** `only` is the label of the one server that is wanted. */
export async function recordedServers(
  path: string,
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>,
  only?: string,
): Promise<RecordedServer[]> {
  const answered = (await requestsOf(asWritten(events))).filter((
    { result, error, task, wasTurnedAway },
  ) => (result ?? error ?? task) && !wasTurnedAway);
  const byLabel = Map.groupBy(answered, ({ server }) => server);
  if (byLabel.size === 0) {
    throw new Failure("usage", `${path} holds no reply from a server.`, {
      hint: `mcplab view ${path} shows what it holds.`,
    });
  }
  if (only !== undefined && !byLabel.has(only)) {
    throw new Failure("usage", `${path} has no server called "${only}".`, {
      hint: `It has ${[...byLabel.keys()].join(", ")}.`,
    });
  }
  for (const requests of byLabel.values()) await fitSkillsToRedaction(requests);
  return [...byLabel].filter(([label]) => label === (only ?? label))
    .map(([label, requests]) => recordedServer(label, requests));
}
