import { Failure, messageOf } from "../failure.ts";
import type { ModelRequest, Provider } from "../providers/provider.ts";
import { abortable } from "../system/timers.ts";
import type { Message, ModelReply } from "../trace/conversation.ts";
import type { Trace } from "../trace/trace.ts";

/** Ends at once on an interruption, even if the provider ignores its signal. */
async function replyOrAbort(provider: Provider, request: ModelRequest): Promise<ModelReply> {
  const { signal, onText, onReasoning } = request;
  signal.throwIfAborted();
  let hasReasoned = false;
  const replying = provider.reply({
    ...request,
    onText: (delta) => signal.aborted ? undefined : onText(delta),
    onReasoning(delta): void {
      hasReasoned = true;
      if (delta && !signal.aborted) onReasoning?.(delta);
    },
  });
  const reply = await abortable(replying, signal);
  if (reply.reasoning && !hasReasoned) onReasoning?.(reply.reasoning);
  return reply;
}

/** Puts a provider's turns on the trace, each message once, and makes its errors `Failure`s. */
export function traced(provider: Provider, trace: Trace): Provider {
  const { name } = provider;
  let last: { system?: string; tools?: string; messages: readonly Message[]; replied?: true };

  function emitRequest({ system, tools, messages }: ModelRequest): void {
    const toolsText = JSON.stringify(tools);
    const known = last?.messages ?? [];
    const shared = messages.findIndex((message, index) => message !== known[index]);
    // The reply was an event of its own.
    const offset = shared === known.length && last?.replied ? shared + 1 : Math.max(shared, 0);
    trace.emit({
      type: "model-request",
      provider: name,
      offset,
      messages: messages.slice(offset),
      ...(system !== last?.system && { system }),
      ...(toolsText !== last?.tools && { tools: [...tools] }),
    });
    last = { system, tools: toolsText, messages };
  }

  async function reply(request: ModelRequest): Promise<ModelReply> {
    if (trace.active) emitRequest(request);
    else last = { messages: request.messages };
    try {
      const reply = await replyOrAbort(provider, request);
      last.replied = true;
      trace.emit({ type: "model-reply", provider: name, ...reply });
      return reply;
    } catch (error) {
      const message = request.signal.aborted ? "Interrupted." : messageOf(error);
      trace.emit({ type: "model-error", provider: name, error: message });
      if (error instanceof Failure) throw error;
      throw new Failure("provider", `The provider ${name} failed: ${message}`, {
        hint: "Run it again with --debug to see where.",
        cause: error,
      });
    }
  }

  return { name, reply };
}
