import { RpcFailure } from "../client/failures.ts";
import { Failure, messageOf } from "../failure.ts";
import { isObject, type JsonObject, tryParseJson } from "../protocol/json.ts";
import { didYouMean } from "../schema/nearest.ts";
import { describeViolations, validate } from "../schema/validate.ts";
import type { ToolCall, ToolMessage } from "../trace/conversation.ts";
import type { Approver } from "./approval.ts";
import type { CallRecord, Listener, NotRunReason } from "./events.ts";
import { Repeats } from "./repeats.ts";
import { cut, type ModelContent, modelContentOf } from "./result.ts";
import type { OfferedTool, Toolbox } from "./toolbox.ts";
import { ungroundedArguments } from "./ungrounded.ts";

const MAX_CONCURRENT_CALLS = 16;

export interface DispatchOptions extends Listener {
  approve: Approver;
  maxResult: number;
  system: string;
  /** The user's words and the results so far. Each result and each answer of the user is added. */
  given: string[];
}

interface Handled {
  message: ToolMessage;
  record?: CallRecord;
}

function messageFor(call: ToolCall, content: ModelContent): ToolMessage {
  return { role: "tool", callId: call.id, name: call.name, ...content };
}

export function notRun(call: ToolCall, reason: string): ToolMessage {
  return messageFor(call, { text: `Not run: ${reason}`, isError: true });
}

/** Runs the calls of one question. Whatever goes wrong becomes a result that the model can read. */
export class Dispatcher {
  readonly records: CallRecord[] = [];
  readonly repeats: Repeats = new Repeats();
  readonly #options: DispatchOptions;
  readonly #failures = new Map<string, Failure>();

  constructor(options: DispatchOptions) {
    this.#options = options;
  }

  get failure(): Failure | undefined {
    return this.#failures.values().next().value;
  }

  /** One result for each call, in order. Neighbours that only read run at the same time. */
  async run(calls: readonly ToolCall[], toolbox: Toolbox): Promise<ToolMessage[]> {
    const handled: Promise<Handled>[] = [];
    let running: Promise<Handled>[] = [];
    let afterWrite = false;
    // The model wrote all these calls before it saw the result of any.
    const given = [this.#options.system, ...this.#options.given];
    for (const call of calls) {
      const writes = toolbox.get(call.name)?.spec.readOnly === false;
      if (writes || afterWrite || running.length === MAX_CONCURRENT_CALLS) {
        await Promise.all(running);
        running = [];
      }
      afterWrite = writes;
      const handling = this.#handle(call, toolbox, given);
      running.push(handling);
      handled.push(handling);
    }
    return (await Promise.all(handled)).map(({ message, record }, index) => {
      if (record) {
        this.records.push(record);
        this.#options.given.push(message.text);
      }
      this.repeats.noteResult(calls[index]!, message.text);
      return message;
    });
  }

  async #handle(call: ToolCall, toolbox: Toolbox, given: string[]): Promise<Handled> {
    const { signal, approve, onEvent } = this.#options;
    const skipped = (why: NotRunReason, reason: string): Handled => {
      const message = notRun(call, reason);
      onEvent({ type: "not-run", call, message, why });
      return { message };
    };
    const tool = toolbox.get(call.name);
    if (!tool) {
      const advice = didYouMean(call.name, toolbox.keys());
      return skipped("invalid", `there is no tool named "${call.name}".${advice}`);
    }
    const args = tryParseJson(call.arguments.trim() || "{}");
    if (!isObject(args)) {
      const written = cut(call.arguments, 500);
      return skipped("invalid", `the arguments are not a valid JSON object: ${written}`);
    }
    const onSkipped = tool.server.onSkipped?.(tool.info.name, "input");
    const violations = await validate(tool.spec.inputSchema, args, onSkipped);
    if (violations.length > 0) {
      return skipped("invalid", `invalid arguments: ${describeViolations(violations)}.`);
    }
    const ungrounded = ungroundedArguments(args, tool.spec.inputSchema, given);
    if (ungrounded.length > 0) onEvent({ type: "ungrounded", call, names: ungrounded });
    const isRepeat = this.repeats.isRepeatedWrite(call);
    const mayRun = tool.spec.readOnly ||
      !signal.aborted && await approve({ tool, arguments: args, isRepeat, ungrounded, signal });
    if (signal.aborted) return { message: notRun(call, "the user interrupted.") };
    if (mayRun) return await this.#send(call, tool, args, ungrounded);
    return isRepeat
      ? skipped("repeat", "refused, because the same call may already have had its effect.")
      : skipped("refused", "refused, because the user has not approved it. Do not try it again.");
  }

  async #send(
    call: ToolCall,
    tool: OfferedTool,
    args: JsonObject,
    ungrounded: string[],
  ): Promise<Handled> {
    const { signal, maxResult, onEvent, given } = this.#options;
    const { server, info, spec } = tool;
    const began = performance.now();
    let result: JsonObject;
    let failure: Failure | undefined;
    let isInDoubt = false;
    onEvent({ type: "call", call });
    try {
      result = await server.callTool(info, args, {
        signal,
        onAnswer: ({ content }) => content && given.push(JSON.stringify(content)),
      });
      this.#failures.delete(call.name);
    } catch (error) {
      isInDoubt = !spec.readOnly;
      const cause = signal.aborted ? "The user interrupted the call." : messageOf(error);
      const text = isInDoubt ? `${cause} The call may have had its effect all the same.` : cause;
      result = { content: [{ type: "text", text }], isError: true };
      if (error instanceof Failure && !(error instanceof RpcFailure) && !signal.aborted) {
        this.#failures.set(call.name, failure = error);
      }
    }
    if (!spec.readOnly) this.repeats.noteWrite(call, isInDoubt);
    const message = messageFor(call, modelContentOf(result, maxResult));
    onEvent({ type: "result", call, result, message, ms: performance.now() - began, failure });
    const { isError } = message;
    return {
      message,
      record: {
        server: server.label,
        tool: info.name,
        arguments: args,
        result,
        isError,
        ungrounded,
      },
    };
  }
}
