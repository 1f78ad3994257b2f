import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { MAX_TOOLS } from "../../schema/openai.ts";
import type { ModelReply } from "../../trace/conversation.ts";
import type { ModelRequest, ProviderFactory } from "../provider.ts";
import { DEFAULT_MODEL, isOpenAi, OPENAI_URL } from "./address.ts";
import { chat } from "./chat.ts";
import type { Dialect, Extra } from "./dialect.ts";
import { Endpoint } from "./endpoint.ts";
import { ApiFailure, NO_GRAMMAR } from "./failures.ts";
import { ThinkTags, withoutThinkTags } from "./reasoning.ts";
import { responses } from "./responses.ts";
import { checkedForTruncation } from "./truncation.ts";

/** The Responses API refuses a lower limit. */
const FEWEST_OUTPUT_TOKENS = 16;

/** How a server words its rejection of each thing that a request can do without. */
const REJECTIONS: [Extra, RegExp][] = [
  ["usage", /stream_options/],
  ["reasoning", /encrypted content is not supported|reasoning\.encrypted_content/i],
  ["images", /image|multimodal|vision/i],
  ["constraints", NO_GRAMMAR],
];

/** The limit is OpenAI's alone. */
export function checkToolCount(baseUrl: string, count: number): void {
  if (count <= MAX_TOOLS || !isOpenAi(baseUrl)) return;
  throw new Failure("usage", `There are ${count} tools, and OpenAI takes ${MAX_TOOLS}.`, {
    hint: "Choose some of them with --tools GLOB.",
  });
}

const openai: ProviderFactory = (settings) => {
  const { model = DEFAULT_MODEL, baseUrl = OPENAI_URL, temperature } = settings;
  const api = settings.api ?? (isOpenAi(baseUrl) ? "responses" : "chat");
  const dialect: Dialect = api === "chat" ? chat : responses;
  const endpoint = new Endpoint({ ...settings, model, baseUrl });
  const without = new Set<Extra>();

  /** Gives up the extra that `error` complains of, if there is one. */
  function dropsExtra(error: unknown, request: ModelRequest): boolean {
    if (!(error instanceof ApiFailure && error.rejectsRequest)) return false;
    const hasImages = request.messages.some((message) =>
      message.role !== "assistant" && message.images?.length
    );
    const [extra] =
      REJECTIONS.find(([extra, wording]) =>
        !without.has(extra) && wording.test(error.said) && (extra !== "images" || hasImages)
      ) ?? [];
    if (extra === "images") settings.onNotice(`${model} rejected an image, and is sent none.`);
    if (extra === "constraints") {
      settings.onNotice(`${model} rejected a tool's schema, and is sent no lengths or patterns.`);
    }
    if (extra) without.add(extra);
    return extra !== undefined;
  }

  function limitsOf({ maxTokens, mustCallTool }: ModelRequest): JsonObject {
    const choice = mustCallTool ? { tool_choice: "required" } : {};
    if (maxTokens === undefined) return choice;
    if (api === "responses") {
      return { ...choice, max_output_tokens: Math.max(maxTokens, FEWEST_OUTPUT_TOKENS) };
    }
    return { ...choice, [isOpenAi(baseUrl) ? "max_completion_tokens" : "max_tokens"]: maxTokens };
  }

  async function reply(request: ModelRequest): Promise<ModelReply> {
    checkToolCount(baseUrl, request.tools.length);
    const body: JsonObject = {
      model,
      stream: true,
      ...temperature !== undefined && { temperature },
      ...dialect.body(request, without),
      ...limitsOf(request),
    };
    const { signal, onText, onReasoning = () => {} } = request;
    const tags = new ThinkTags({ onText, onReasoning });
    try {
      const pieces = endpoint.post(dialect.path, body, signal);
      const read = withoutThinkTags(
        await dialect.read(pieces, {
          onText: tags.onText,
          onReasoning,
          mayBeCut: request.maxTokens !== undefined,
        }),
      );
      tags.end();
      return isOpenAi(baseUrl) ? read : checkedForTruncation(request, read);
    } catch (error) {
      if (dropsExtra(error, request)) return await reply(request);
      throw error;
    }
  }

  return { name: `openai:${model}`, reply };
};

export default openai;
