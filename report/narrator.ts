/** Puts each trace event into a few words. The live trace and every view of a recording use them. */
import type { MessageEvent, ModelRequestEvent, Side, TraceEvent } from "../trace/event.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { classify } from "../protocol/jsonrpc.ts";
import { oneLine, plural } from "./text.ts";

export interface Step {
  layer: "mcp" | "http" | "process" | "model" | "note";
  /** "out" leaves the client, "in" comes to it. */
  direction?: "out" | "in";
  /** All text is on one line, with its control characters escaped. */
  title: string;
  detail: string;
  /** The JSON-RPC id. */
  id?: string;
  /** The protocol method, of the request if this is a reply. */
  method?: string;
  isError?: boolean;
  /** For a reply: how many events came before its request, and how long ago that was. */
  replyTo?: { index: number; ms: number };
}

interface Asked {
  index: number;
  at: number;
  method?: string;
}

const LONGEST_DETAIL = 400;
/** Requests that are never answered must not pile up in a server that runs for months. */
const MAX_UNANSWERED = 10_000;
const LISTS = [["tools", "tool"], ["resources", "resource"], ["resourceTemplates", "template"], [
  "prompts",
  "prompt",
]] as const;

function compact(value: unknown): string {
  if (value === undefined || isObject(value) && Object.keys(value).length === 0) return "";
  return JSON.stringify(
    value,
    (_key, item) =>
      typeof item === "string"
        ? item.slice(0, LONGEST_DETAIL)
        : Array.isArray(item)
        ? item.slice(0, 50)
        : item,
  );
}

function joined(...parts: unknown[]): string {
  return parts.filter((part) => typeof part === "string" && part !== "").join(" · ");
}

function identity(info: unknown): string {
  return isObject(info)
    ? [info.name, info.version].filter((part) => typeof part === "string").join(" ")
    : "";
}

function gistOfParams(method: string, params: JsonObject): string {
  const { _meta, name, uri, arguments: args, requestState: _state, ...rest } = params;
  const meta = isObject(_meta) ? _meta : {};
  if (method === "initialize") return joined(params.protocolVersion, identity(params.clientInfo));
  if (method === "server/discover") {
    return joined(
      meta["io.modelcontextprotocol/protocolVersion"],
      identity(meta["io.modelcontextprotocol/clientInfo"]),
    );
  }
  if (method === "elicitation/create") return joined(params.message, params.url);
  return [name, uri, compact(args), compact(rest)].filter((part) => typeof part === "string").join(
    " ",
  );
}

function gistOfBlock(block: unknown): string {
  if (!isObject(block)) return compact(block);
  return typeof block.text === "string"
    ? block.text.slice(0, LONGEST_DETAIL)
    : `[${joined(block.type, block.mimeType, block.uri)}]`;
}

function gistOfResult(result: JsonObject): string {
  const { _meta, resultType, ttlMs: _ttl, cacheScope: _scope, ...rest } = result;
  if (resultType === "input_required") {
    const asked = isObject(result.inputRequests)
      ? Object.values(result.inputRequests).filter(isObject)
      : [];
    return `needs input: ${
      joined(...asked.map(({ method, params }) => isObject(params) && params.message || method))
    }`;
  }
  if (isObject(result.capabilities)) {
    const info = result.serverInfo ??
      (isObject(_meta) && _meta["io.modelcontextprotocol/serverInfo"]);
    const revisions = [result.protocolVersion ?? result.supportedVersions].flat().filter((one) =>
      typeof one === "string"
    );
    return joined(
      revisions.join(", "),
      identity(info),
      Object.keys(result.capabilities).join(", "),
    );
  }
  for (const [key, noun] of LISTS) {
    const items = result[key];
    if (!Array.isArray(items)) continue;
    const names = items.slice(0, 30).filter(isObject).map(({ name }) => name).filter((name) =>
      typeof name === "string"
    );
    return joined(
      plural(items.length, noun),
      typeof result.nextCursor === "string" && "more to come",
      names.join(", "),
    );
  }
  if (result.structuredContent !== undefined) return compact(result.structuredContent);
  const blocks = result.content ?? result.contents;
  return Array.isArray(blocks) ? blocks.slice(0, 20).map(gistOfBlock).join(" ") : compact(rest);
}

function gistOfModelRequest({ messages, tools }: ModelRequestEvent): string {
  const questions = messages.flatMap((message) =>
    message.role === "user" ? [compact(message.text)] : []
  );
  const results = messages.flatMap((message) => message.role === "tool" ? [message.name] : []);
  return joined(
    results.length > 0 && `result of ${results.join(", ")}`,
    ...questions,
    tools && plural(tools.length, "tool"),
  );
}

export class Narrator {
  readonly #unanswered = new Map<string, Asked>();
  readonly #maxUnanswered: number;
  #index = -1;

  constructor(maxUnanswered: number = MAX_UNANSWERED) {
    this.#maxUnanswered = maxUnanswered;
  }

  /** Takes every event of one trace, in order. */
  describe(event: TraceEvent): Step {
    this.#index++;
    const step = this.#step(event);
    return {
      ...step,
      title: oneLine(step.title, 120),
      detail: oneLine(step.detail, LONGEST_DETAIL),
    };
  }

  #ask(key: string, at: number, method?: string): void {
    this.#unanswered.set(key, { index: this.#index, at, method });
    if (this.#unanswered.size > this.#maxUnanswered) {
      this.#unanswered.delete(this.#unanswered.keys().next().value!);
    }
  }

  #answer(key: string, at: number): Pick<Step, "method" | "replyTo"> {
    const asked = this.#unanswered.get(key);
    this.#unanswered.delete(key);
    return asked
      ? { method: asked.method, replyTo: { index: asked.index, ms: at - asked.at } }
      : {};
  }

  #message({ server, from, channel, message }: MessageEvent, at: number): Step {
    const rpc = classify(message);
    const base = { layer: "mcp", direction: from === "client" ? "out" : "in" } as const;
    if (rpc.kind === "invalid") {
      return {
        ...base,
        title: "invalid message",
        detail: joined(rpc.problem, compact(message)),
        isError: true,
      };
    }
    if (rpc.kind === "notification") {
      return {
        ...base,
        method: rpc.method,
        title: rpc.method,
        detail: gistOfParams(rpc.method, rpc.params),
      };
    }
    const id = oneLine(String(rpc.id), 24);
    const key = (asker: Side): string => `${server} ${channel} ${asker} ${rpc.id}`;
    if (rpc.kind === "request") {
      this.#ask(key(from), at, rpc.method);
      return {
        ...base,
        id,
        method: rpc.method,
        title: rpc.method,
        detail: gistOfParams(rpc.method, rpc.params),
      };
    }
    const reply = {
      ...base,
      id,
      ...this.#answer(key(from === "client" ? "server" : "client"), at),
    };
    if (rpc.kind === "error") {
      return {
        ...reply,
        title: `error ${rpc.error.code}`,
        detail: rpc.error.message,
        isError: true,
      };
    }
    const isError = rpc.result.isError === true;
    return {
      ...reply,
      title: isError ? "tool error" : "result",
      detail: gistOfResult(rpc.result),
      isError,
    };
  }

  #step(event: TraceEvent): Step {
    const { at } = event;
    switch (event.type) {
      case "message":
        return this.#message(event, at);
      case "http-request":
        this.#ask(`http ${event.exchange}`, at);
        return {
          layer: "http",
          direction: "out",
          title: event.method,
          detail: joined(event.url, event.body),
        };
      case "http-response": {
        const { status, headers, body } = event;
        const session = headers["mcp-session-id"];
        const detail = joined(
          headers["content-type"],
          session && `session ${session}`,
          headers.location,
          headers["www-authenticate"],
          body,
        );
        return {
          layer: "http",
          direction: "in",
          title: String(status),
          detail,
          isError: status >= 400,
          ...this.#answer(`http ${event.exchange}`, at),
        };
      }
      case "http-error":
        return {
          layer: "http",
          direction: "in",
          title: "failed",
          detail: event.error,
          isError: true,
          ...this.#answer(`http ${event.exchange}`, at),
        };
      case "spawn":
        return {
          layer: "process",
          direction: "out",
          title: "start",
          detail: `${event.command.join(" ")} · pid ${event.pid}`,
        };
      case "stderr":
        return { layer: "process", direction: "in", title: "stderr", detail: event.text };
      case "stray":
        return {
          layer: "process",
          direction: event.from === "client" ? "out" : "in",
          title: "stray bytes",
          detail: compact(event.text),
          isError: true,
        };
      case "exit":
        return {
          layer: "process",
          direction: "in",
          title: "exit",
          detail: event.signal ?? `status ${event.code}`,
          isError: Boolean(event.code),
        };
      case "note":
        return { layer: "note", title: "", detail: event.text };
      case "model-request":
        this.#ask("model", at);
        return {
          layer: "model",
          direction: "out",
          title: event.provider,
          detail: gistOfModelRequest(event),
        };
      case "model-reply": {
        const { calls, text, reason, usage } = event;
        const chosen = calls.map((call) =>
          `${call.name} ${call.arguments.slice(0, LONGEST_DETAIL)}`
        );
        const detail = joined(
          ...chosen,
          text && compact(text),
          reason,
          usage && `${usage.inputTokens} + ${usage.outputTokens} tokens`,
        );
        return {
          layer: "model",
          direction: "in",
          title: calls.length > 0 ? "chooses" : "answers",
          detail,
          ...this.#answer("model", at),
        };
      }
      case "model-error":
        return {
          layer: "model",
          direction: "in",
          title: "failed",
          detail: event.error,
          isError: true,
          ...this.#answer("model", at),
        };
    }
  }
}
