/** A server's request for a model's reply, and the result that answers it. */
import { Failure } from "../failure.ts";
import { isObject, type JsonObject, objectsOf } from "../protocol/json.ts";
import { SEE_TRACE } from "../transport/failures.ts";

export interface SamplingMessage {
  role: "user" | "assistant";
  content: JsonObject[];
}

export interface SamplingRequest {
  messages: SamplingMessage[];
  systemPrompt?: string;
  maxTokens?: number;
  stopSequences: string[];
  tools: (JsonObject & { name: string })[];
  toolChoice?: "required" | "none";
}

/** The `model` of a reply that no model wrote. */
const NO_MODEL = "mcplab";

function invalid(problem: string): Failure {
  return new Failure("protocol", `The server's sampling request is invalid: ${problem}.`, {
    hint: SEE_TRACE,
  });
}

function parseMessage(message: unknown, index: number): SamplingMessage {
  const { role, content } = isObject(message) ? message : {} as JsonObject;
  const blocks = [content].flat();
  if ((role === "user" || role === "assistant") && blocks.every(isObject)) {
    return { role, content: blocks };
  }
  throw invalid(`message ${index + 1} needs the "role" user or assistant, and a "content"`);
}

export function parseSampling(params: JsonObject): SamplingRequest {
  const { messages, systemPrompt, maxTokens, stopSequences, tools, toolChoice } = params;
  if (!Array.isArray(messages)) throw invalid('it has no list called "messages"');
  const mode = isObject(toolChoice) ? toolChoice.mode : undefined;
  return {
    messages: messages.map(parseMessage),
    systemPrompt: typeof systemPrompt === "string" ? systemPrompt : undefined,
    maxTokens: typeof maxTokens === "number" && maxTokens >= 1 ? Math.floor(maxTokens) : undefined,
    stopSequences: [stopSequences].flat().filter((one): one is string =>
      typeof one === "string" && one !== ""
    ),
    tools: objectsOf(tools).map((tool) => ({ ...tool, name: String(tool.name) })),
    toolChoice: mode === "required" || mode === "none" ? mode : undefined,
  };
}

/** A single block stands alone, which is all that a server without tools can read. */
export function sampledResult(
  blocks: JsonObject[],
  model: string = NO_MODEL,
  stopReason: string = blocks.some(({ type }) => type === "tool_use") ? "toolUse" : "endTurn",
): JsonObject {
  return {
    role: "assistant",
    content: blocks.length === 1 ? blocks[0] : blocks,
    model,
    stopReason,
  };
}

export function textResult(text: string): JsonObject {
  return sampledResult([{ type: "text", text }]);
}

/** What a block says, on a terminal or in a test. Binary content is named. */
export function samplingText(block: JsonObject): string {
  const { type, text, mimeType, name, input, content } = block;
  if (typeof text === "string") return text;
  if (type === "tool_use") return `[calls ${name} with ${JSON.stringify(input)}]`;
  if (type === "tool_result") return `[result: ${objectsOf(content).map(samplingText).join("\n")}]`;
  return `[${[type, mimeType].filter(Boolean).join(": ")}]`;
}
