/** Puts each trace event into a few words. The live trace and every view of a recording use them. */
import type { MessageEvent, Side, TraceEvent } from "../trace/event.ts";
import { classify } from "../protocol/jsonrpc.ts";
import { idKey, PendingRequests } from "../protocol/pending.ts";
import {
  compact,
  joined,
  LONGEST_DETAIL,
  summarizeModelRequest,
  summarizeParams,
  summarizeResult,
} from "./summaries.ts";
import { oneLine } from "./text.ts";

export interface Step {
  layer: "mcp" | "http" | "process" | "model" | "app" | "note";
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

interface OpenRequest {
  /** Its id, with the scope in which that is unique. */
  key: unknown[];
  index: number;
  at: number;
  method?: string;
}

/** Requests that are never answered must not pile up in a server that runs for months. */
const MAX_UNANSWERED = 10_000;

export class Narrator {
  readonly #unanswered = new PendingRequests<OpenRequest>();
  readonly #maxUnanswered: number;
  #index = -1;

  constructor(maxUnanswered: number = MAX_UNANSWERED) {
    this.#maxUnanswered = maxUnanswered;
  }

  /** Takes every event of one trace, in order. `turn` tells apart models that work at once. */
  describe(event: TraceEvent, turn?: string): Step {
    this.#index++;
    const step = this.#step(event, turn);
    return {
      ...step,
      title: oneLine(step.title, 120),
      detail: oneLine(step.detail, LONGEST_DETAIL),
    };
  }

  #open(key: unknown[], at: number, method?: string): void {
    this.#unanswered.add(key, { key, index: this.#index, at, method });
    if (this.#unanswered.size > this.#maxUnanswered) {
      this.#unanswered.remove(this.#unanswered.values().next().value!.key);
    }
  }

  #close(key: unknown[], at: number): Pick<Step, "method" | "replyTo"> {
    const request = this.#unanswered.remove(key);
    return request
      ? { method: request.method, replyTo: { index: request.index, ms: at - request.at } }
      : {};
  }

  #message({ server, from, channel, message }: Omit<MessageEvent, "type">, at: number): Step {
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
        detail: summarizeParams(rpc.method, rpc.params),
      };
    }
    const id = oneLine(typeof rpc.id === "string" ? rpc.id : idKey(rpc.id), 24);
    const key = (sender: Side): unknown[] => [server, channel, sender, rpc.id];
    if (rpc.kind === "request") {
      this.#open(key(from), at, rpc.method);
      return {
        ...base,
        id,
        method: rpc.method,
        title: rpc.method,
        detail: summarizeParams(rpc.method, rpc.params),
      };
    }
    const reply = {
      ...base,
      id,
      ...this.#close(key(from === "client" ? "server" : "client"), at),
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
      detail: summarizeResult(rpc.result),
      isError,
    };
  }

  #step(event: TraceEvent, turn: string | undefined): Step {
    const { at } = event;
    switch (event.type) {
      case "message":
        return this.#message(event, at);
      case "app-message": {
        const from = event.from === "host" ? "client" : "server";
        const step = this.#message({ ...event, from, server: event.app }, at);
        // An app's link or message that is declined has `isError` too, but no tool has failed.
        const isDeclined = step.title === "tool error" && step.method !== "tools/call";
        // An app with nothing to save need not know the request that comes before its closing.
        const isHarmless = step.method === "ui/resource-teardown" && step.title === "error -32601";
        return {
          ...step,
          layer: "app",
          title: isDeclined ? "declined" : step.title,
          isError: step.isError && !isDeclined && !isHarmless,
        };
      }
      case "app-problem":
        return {
          layer: "app",
          title: "app problem",
          detail: joined(event.text, event.declaration),
          isError: true,
        };
      case "http-request":
        this.#open(["http", event.exchange], at);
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
          ...this.#close(["http", event.exchange], at),
        };
      }
      case "http-error":
        return {
          layer: "http",
          direction: "in",
          title: "failed",
          detail: event.error,
          isError: true,
          ...this.#close(["http", event.exchange], at),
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
          // With these two signals a client ends a server that outlasts its input.
          isError: event.signal
            ? !["SIGTERM", "SIGKILL"].includes(event.signal)
            : Boolean(event.code),
        };
      case "note":
        return {
          layer: "note",
          title: event.step ? `OAuth ${event.step.name}` : "",
          detail: event.text,
          ...event.step?.failed && { isError: true },
          ...event.ungrounded && { title: "ungrounded", isError: true },
        };
      case "model-request":
        this.#open(["model", turn], at);
        return {
          layer: "model",
          direction: "out",
          title: event.provider,
          detail: summarizeModelRequest(event),
        };
      case "model-reply": {
        const { calls, text, reason, reasoning, usage } = event;
        const chosen = calls.map((call) =>
          `${call.name} ${call.arguments.slice(0, LONGEST_DETAIL)}`
        );
        const detail = joined(
          ...chosen,
          text && compact(text),
          reason,
          reasoning && `reasoning: ${compact(reasoning)}`,
          usage && `${usage.inputTokens} + ${usage.outputTokens} tokens`,
        );
        return {
          layer: "model",
          direction: "in",
          title: calls.length > 0 ? "chooses" : "answers",
          detail,
          ...this.#close(["model", turn], at),
        };
      }
      case "model-error":
        return {
          layer: "model",
          direction: "in",
          title: "failed",
          detail: event.error,
          isError: true,
          ...this.#close(["model", turn], at),
        };
    }
  }
}
