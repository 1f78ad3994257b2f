import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { MAX_TOOLS } from "../../schema/openai.ts";
import type { ModelReply } from "../../trace/conversation.ts";
import type { ModelRequest, ProviderFactory } from "../provider.ts";
import { isOpenAi, OPENAI_URL } from "./address.ts";
import { chat } from "./chat.ts";
import type { Dialect, Extra } from "./dialect.ts";
import { Endpoint } from "./endpoint.ts";
import { ApiFailure } from "./failures.ts";
import { responses } from "./responses.ts";

const DEFAULT_MODEL = "gpt-5.4-mini";

/** How a server words its rejection of each thing that a request can do without. */
const REJECTIONS: [Extra, RegExp][] = [
  ["usage", /stream_options/],
  ["reasoning", /encrypted content is not supported|reasoning\.encrypted_content/i],
  ["images", /image|multimodal|vision/i],
];

const openai: ProviderFactory = (settings) => {
  const { model = DEFAULT_MODEL, baseUrl = OPENAI_URL } = settings;
  const api = settings.api ?? (isOpenAi(baseUrl) ? "responses" : "chat");
  const dialect: Dialect = api === "chat" ? chat : responses;
  const endpoint = new Endpoint({ ...settings, model, baseUrl });
  const without = new Set<Extra>();

  /** Gives up the extra that `error` complains of, if there is one. */
  function dropsExtra(error: unknown, request: ModelRequest): boolean {
    if (!(error instanceof ApiFailure && error.rejectsRequest)) return false;
    const hasImages = request.messages.some((message) =>
      message.role === "tool" && message.images?.length
    );
    const [extra] =
      REJECTIONS.find(([extra, wording]) =>
        !without.has(extra) && wording.test(error.said) && (extra !== "images" || hasImages)
      ) ?? [];
    if (extra === "images") settings.onNotice(`${model} rejected an image, and is sent none.`);
    if (extra) without.add(extra);
    return extra !== undefined;
  }

  async function reply(request: ModelRequest): Promise<ModelReply> {
    if (request.tools.length > MAX_TOOLS) {
      const message = `There are ${request.tools.length} tools, and a model takes ${MAX_TOOLS}.`;
      throw new Failure("usage", message, { hint: "Choose some of them with --tools GLOB." });
    }
    const body: JsonObject = { model, stream: true, ...dialect.body(request, without) };
    try {
      return await dialect.read(endpoint.post(dialect.path, body, request.signal), request.onText);
    } catch (error) {
      if (dropsExtra(error, request)) return await reply(request);
      throw error;
    }
  }

  return { name: `openai:${model}`, reply };
};

export default openai;
