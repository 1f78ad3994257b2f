/** Keeps the tools that a config entry turns off out of every list, and refuses their calls. */
import { usage } from "../failure.ts";
import { asText, isObject } from "../protocol/json.ts";
import { isReply, paramsOf, partsOf } from "../protocol/jsonrpc.ts";
import { parseMessage, type RawMessage, serialize } from "../protocol/message.ts";
import type { ToolFilter } from "./target.ts";
import type { Connector } from "./transport.ts";

export function filteringTools(connect: Connector, filter: ToolFilter, label: string): Connector {
  const only = filter.only && new Set<unknown>(filter.only);
  const except = new Set<unknown>(filter.except);
  const isOn = (name: unknown): boolean => !except.has(name) && (only?.has(name) ?? true);
  return (receiver) => {
    /** The ids of the lists that are yet to be answered. */
    const listings = new Set<string>();
    const filterReply = (part: unknown): unknown => {
      if (!isObject(part) || !isReply(part) || !listings.delete(asText(part.id))) return part;
      const { result } = part;
      if (!isObject(result) || !Array.isArray(result.tools)) return part;
      const tools = result.tools.filter((tool) => !isObject(tool) || isOn(tool.name));
      return { ...part, result: { ...result, tools } };
    };
    const filtered = (message: RawMessage): RawMessage => {
      const { value } = message;
      if (!partsOf(value).some((part) => isReply(part) && listings.has(asText(part.id)))) {
        return message;
      }
      return parseMessage(
        serialize(Array.isArray(value) ? value.map(filterReply) : filterReply(value)),
      );
    };
    const transport = connect({
      ...receiver,
      onMessage: (message, request) => receiver.onMessage(filtered(message), request),
    });
    return {
      ended: transport.ended,
      process: transport.process,
      close: () => transport.close(),
      send(message): Promise<void> {
        for (const part of partsOf(message.value)) {
          const { name } = paramsOf(part);
          if (part.method === "tools/list") listings.add(asText(part.id));
          if (part.method !== "tools/call" || isOn(name)) continue;
          return Promise.reject(usage(
            `The config entry ${label} turns off the tool ${asText(name)}.`,
            "Turn it on in the entry, or give the server with --url or -- COMMAND.",
          ));
        }
        return transport.send(message);
      },
    };
  };
}
