/** Sorts a recording into what a user did: requests made by hand, and questions put to a model. */
import { isObject, objectsOf } from "../../../protocol/json.ts";
import { CALL_METHODS } from "../../../protocol/methods.ts";
import type { ModelReply, ToolMessage, ToolSpec } from "../../../trace/conversation.ts";
import type { HeaderMap, TraceEvent } from "../../../trace/event.ts";
import { RequestPairer, type TracedRequest } from "../../../trace/requests.ts";

/** One question and all that the model did about it. */
export interface Turn {
  question: string;
  /** It follows an earlier question of the same conversation. */
  continues: boolean;
  provider: string;
  system: string;
  tools: ToolSpec[];
  replies: ModelReply[];
  results: ToolMessage[];
  requests: TracedRequest[];
  /** The provider failed, or the user interrupted. */
  isBroken: boolean;
}

/** How a server was reached, as far as the recording tells. */
export interface RecordedServerInfo {
  label: string;
  command?: string[];
  env?: Record<string, string>;
  cwd?: string;
  url?: string;
  headers?: HeaderMap;
}

export interface RecordedActivity {
  actions: (TracedRequest | Turn)[];
  /** The handshakes and listings. */
  others: TracedRequest[];
  servers: RecordedServerInfo[];
  /** The URIs of the roots that the client offered. */
  roots: string[];
  /** The time of the last event. */
  lasted: number;
}

/** A turn that was stopped has no last event, so a later call may be someone else's. */
function isModels({ method, params }: TracedRequest, { replies, tools }: Turn): boolean {
  const isNamed = ({ name }: { name: string }): boolean => name === params.name;
  return method === "tools/call" && (replies.at(-1)?.calls.some(isNamed) || !tools.some(isNamed));
}

/** A 2025-era server asks for the roots outside any call, and a later one within a call. */
function rootsIn(event: TraceEvent): string[] {
  if (event.type !== "message" || event.from !== "client" || !isObject(event.message)) return [];
  const { result, params } = event.message;
  const responses = isObject(params) && isObject(params.inputResponses)
    ? params.inputResponses
    : {};
  return objectsOf([result, ...Object.values(responses)])
    .flatMap(({ roots }) => objectsOf(roots)).map(({ uri }) => String(uri));
}

function serverIn(event: TraceEvent): RecordedServerInfo | undefined {
  if (event.type === "note") {
    return event.upstream && { label: event.server ?? "", ...event.upstream };
  }
  if (event.type !== "spawn" && event.type !== "http-request" && event.type !== "message") return;
  const { command, env, cwd, url, headers } = event as Partial<RecordedServerInfo>;
  return { label: event.server, command, env, cwd, url, headers };
}

export async function activityOf(
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>,
): Promise<RecordedActivity> {
  const pairer = new RequestPairer();
  const [actions, others]: [RecordedActivity["actions"], TracedRequest[]] = [[], []];
  const servers = new Map<string, RecordedServerInfo>();
  const roots = new Set<string>();
  let [system, tools]: [string, ToolSpec[]] = ["", []];
  let turn: Turn | undefined;
  let lasted = 0;
  for await (const event of events) {
    lasted = event.at;
    const server = serverIn(event);
    if (server) servers.getOrInsert(server.label, server);
    for (const uri of rootsIn(event)) roots.add(uri);
    const traced = pairer.add(event);
    if (traced && !CALL_METHODS.includes(traced.method)) others.push(traced);
    else if (traced && turn && isModels(traced, turn)) {
      turn.requests.push(traced);
      turn.isBroken = true;
    } else if (traced) actions.push(traced);
    if (event.type === "model-request") {
      [system, tools] = [event.system ?? system, event.tools ?? tools];
      const last = event.messages.at(-1);
      if (last?.role === "user") {
        const continues = event.offset + event.messages.length > 1;
        const { provider } = event;
        turn = {
          question: last.text,
          continues,
          provider,
          system,
          tools,
          replies: [],
          results: [],
          requests: [],
          isBroken: true,
        };
        actions.push(turn);
      } else if (turn) {
        turn.results.push(...event.messages.filter((message) => message.role === "tool"));
        turn.isBroken = true;
      }
    } else if (turn && event.type === "model-reply") {
      turn.replies.push(event);
      turn.isBroken = false;
      if (event.calls.length === 0) turn = undefined;
    } else if (event.type === "model-error") turn = undefined;
  }
  return { actions, others, servers: [...servers.values()], roots: [...roots], lasted };
}
