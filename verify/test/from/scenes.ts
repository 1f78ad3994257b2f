/** Sorts a recording into what a user did: requests made by hand, and questions put to a model. */
import { CALL_METHODS } from "../../../protocol/methods.ts";
import type { ModelReply, ToolMessage, ToolSpec } from "../../../trace/conversation.ts";
import type { HeaderMap, TraceEvent } from "../../../trace/event.ts";
import { type Exchange, ExchangePairer } from "../../../trace/exchanges.ts";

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
  exchanges: Exchange[];
  /** The provider failed, or the user interrupted. */
  isBroken: boolean;
}

/** How a server was reached, as far as the recording tells. */
export interface RecordedServerInfo {
  label: string;
  command?: string[];
  url?: string;
  headers?: HeaderMap;
}

export interface Scenes {
  scenes: (Exchange | Turn)[];
  /** The handshakes and listings. */
  others: Exchange[];
  servers: RecordedServerInfo[];
  /** The time of the last event. */
  lasted: number;
}

/** A turn that was stopped has no last event, so a later call may be someone else's. */
function isModels({ method, params }: Exchange, { replies, tools }: Turn): boolean {
  const isNamed = ({ name }: { name: string }): boolean => name === params.name;
  return method === "tools/call" && (replies.at(-1)?.calls.some(isNamed) || !tools.some(isNamed));
}

export async function scenesOf(
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>,
): Promise<Scenes> {
  const pairer = new ExchangePairer();
  const [scenes, others]: [Scenes["scenes"], Exchange[]] = [[], []];
  const servers = new Map<string, RecordedServerInfo>();
  let [system, tools]: [string, ToolSpec[]] = ["", []];
  let turn: Turn | undefined;
  let lasted = 0;
  for await (const event of events) {
    lasted = event.at;
    if (event.type === "spawn" || event.type === "http-request" || event.type === "message") {
      const { server: label } = event;
      const { command, url, headers } = event as Partial<RecordedServerInfo>;
      if (!servers.has(label)) servers.set(label, { label, command, url, headers });
    }
    const exchange = pairer.add(event);
    if (exchange && !CALL_METHODS.includes(exchange.method)) others.push(exchange);
    else if (exchange && turn && isModels(exchange, turn)) {
      turn.exchanges.push(exchange);
      turn.isBroken = true;
    } else if (exchange) scenes.push(exchange);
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
          exchanges: [],
          isBroken: true,
        };
        scenes.push(turn);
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
  return { scenes, others, servers: [...servers.values()], lasted };
}
