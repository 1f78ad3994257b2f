/** Puts a server's sampling request to a model. The server runs the tools that the model calls. */
import { inputSchemaOf, isReadOnly } from "../client/catalog.ts";
import { sampledResult, type SamplingMessage, type SamplingRequest } from "../client/sampling.ts";
import { Failure } from "../failure.ts";
import { asText, isObject, type JsonObject, tryParseJson } from "../protocol/json.ts";
import type { Message, Provider, ToolCall } from "../providers/provider.ts";
import { Trace } from "../trace/trace.ts";
import { modelNames } from "./naming.ts";
import { modelContentOf } from "./result.ts";
import { traced } from "./traced-provider.ts";

function conversationOf(given: SamplingMessage[], nameOf: (name: string) => string): Message[] {
  const called = new Map<unknown, string>();
  return given.flatMap(({ role, content }): Message[] => {
    const { tool_use: uses = [], tool_result: results = [], other = [] } = Object.groupBy(
      content,
      ({ type }) => type === "tool_use" || type === "tool_result" ? type : "other",
    );
    const { text, images } = other.length > 0
      ? modelContentOf({ content: other }, Infinity)
      : { text: "", images: undefined };
    if (role === "assistant") {
      const calls = uses.map(({ id, name, input }) => {
        called.set(id, nameOf(asText(name)));
        return { id: asText(id), name: called.get(id)!, arguments: JSON.stringify(input ?? {}) };
      });
      return [{ role, text, calls }];
    }
    return [
      ...results.map((result): Message => ({
        role: "tool",
        callId: asText(result.toolUseId),
        name: called.get(result.toolUseId) ?? "",
        ...modelContentOf(result, Infinity),
      })),
      ...other.length > 0 ? [{ role, text, ...images && { images } }] : [],
    ];
  });
}

function toolUse({ id, name, arguments: written }: ToolCall, ownName: string = name): JsonObject {
  const input = tryParseJson(written || "{}");
  if (isObject(input)) return { type: "tool_use", id, name: ownName, input };
  throw new Failure("provider", `The model called ${ownName} with arguments that are not JSON.`, {
    hint: "Run it again, or use another model.",
  });
}

export async function sampleModel(
  provider: Provider,
  { messages, systemPrompt = "", maxTokens, stopSequences, tools, toolChoice }: SamplingRequest,
  signal: AbortSignal,
): Promise<JsonObject> {
  const own = tools.map(({ name }) => name);
  const names = modelNames(own.map((tool) => ({ server: "", tool })));
  // The request and its result are on the trace as messages. A model's turn there is an agent's.
  const reply = await traced(provider, new Trace()).reply({
    system: systemPrompt,
    messages: conversationOf(messages, (name) => names[own.indexOf(name)] ?? name),
    tools: toolChoice === "none" ? [] : tools.map((tool, index) => ({
      name: names[index]!,
      description: asText(tool.description ?? ""),
      inputSchema: inputSchemaOf(tool),
      readOnly: isReadOnly(tool),
    })),
    maxTokens,
    mustCallTool: toolChoice === "required" && tools.length > 0,
    signal,
    onText: () => {},
  });
  const stops = stopSequences.map((stop) => reply.text.indexOf(stop)).filter((at) => at >= 0);
  const text = reply.text.slice(0, Math.min(...stops));
  const stopReason = stops.length > 0 ? "stopSequence" : reply.isCut ? "maxTokens" : undefined;
  const calls = stopReason || tools.length === 0 ? [] : reply.calls;
  const blocks = [
    ...text || calls.length === 0 ? [{ type: "text", text }] : [],
    ...calls.map((call) => toolUse(call, own[names.indexOf(call.name)])),
  ];
  return sampledResult(blocks, provider.name.replace(/^openai:/, ""), stopReason);
}
