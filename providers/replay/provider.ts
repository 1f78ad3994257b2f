/** A recording as a model. It repeats a reply only to the very conversation that led to it. */
import { Failure } from "../../failure.ts";
import { onceEach } from "../../system/once-each.ts";
import type { Message, ModelReply, ToolSpec } from "../../trace/conversation.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { fitsRedacted } from "../../trace/redacted-match.ts";
import { REDACTED, type Secrets } from "../../trace/secrets.ts";
import type { ModelRequest, Provider } from "../provider.ts";
import {
  contentOf,
  type Difference,
  messageDifference,
  messageKey,
  toolsDifference,
} from "./difference.ts";

export interface ReplayOptions {
  /** Those of this run, so that what it shows is redacted as the recording was. */
  secrets: Secrets;
  onNotice(text: string): void;
}

interface Turn {
  system: string;
  tools: ToolSpec[];
  reply?: ModelReply;
  error?: string;
}

/** A point in the recorded conversations, which branch where they begin to differ. */
interface Point {
  next: Map<string, { message: Message; point: Point }>;
  /** Each time that the model was asked here. */
  turns: Turn[];
  played: number;
}

const newPoint = (): Point => ({ next: new Map(), turns: [], played: 0 });

async function conversationsIn(
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>,
): Promise<Point> {
  const path = [newPoint()];
  const follow = (message: Message): void => {
    const { next } = path.at(-1)!;
    path.push(next.getOrInsert(messageKey(message), { message, point: newPoint() }).point);
  };
  let turn: Turn = { system: "", tools: [] };
  for await (const event of events) {
    if (event.type === "model-request") {
      path.splice(event.offset + 1);
      event.messages.forEach(follow);
      turn = { system: event.system ?? turn.system, tools: event.tools ?? turn.tools };
      path.at(-1)!.turns.push(turn);
    } else if (event.type === "model-error") turn.error = event.error;
    else if (event.type === "model-reply") {
      const { text, calls, usage, reason, reasoning } = event;
      turn.reply = { text, calls, usage, reason, reasoning };
      follow({ role: "assistant", text, calls });
    }
  }
  return path[0]!;
}

/** Servers may come under other labels and in another order, and still say the same. */
function gistOf(system: string): string {
  return system.split("\n").filter((line) =>
    line && !/^Instructions of the server ".*":$/.test(line)
  )
    .sort().join("\n");
}

export async function replayProvider(
  path: string,
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>,
  { secrets, onNotice }: ReplayOptions,
): Promise<Provider> {
  const root = await conversationsIn(events);
  if (root.next.size === 0) {
    throw new Failure("usage", `${path} holds no turn of a model.`, {
      hint: 'Record one with: mcplab ask "QUESTION" --record FILE',
    });
  }
  const reached = new WeakMap<Message, { from: Point; to: Point }>();
  const agreed = new WeakMap<readonly ToolSpec[], ToolSpec[]>();
  const notice = onceEach(onNotice);

  function departure({ what, details }: Difference): Failure {
    return new Failure("provider", `This run differs from ${path}: ${what}.`, {
      details,
      hint:
        "The recorded answer may no longer be right. If the change is intended, record the run again.",
    });
  }

  function step(from: Point, message: Message): Point {
    const known = reached.get(message);
    if (known?.from === from) return known.to;
    const redacted = secrets.redactValue(message);
    const match = from.next.get(messageKey(message)) ?? from.next.get(messageKey(redacted)) ??
      from.next.values().find((branch) =>
        fitsRedacted(contentOf(branch.message), contentOf(message))
      );
    if (match) {
      if (message.role !== "assistant" && match.message.text.includes(REDACTED)) {
        const what = message.role === "tool" ? `result of ${message.name}` : "question";
        notice(`The recorded ${what} has ${REDACTED} in it, and that part was not compared.`);
      }
      reached.set(message, { from, to: match.point });
      return match.point;
    }
    const branches = [...from.next.values()];
    const expected = branches.find(({ point }) => point.played === 0) ?? branches[0];
    throw departure(
      expected
        ? messageDifference(expected.message, redacted)
        : { what: "the recorded conversation ends before this point", details: [] },
    );
  }

  function replyTo({ system, messages, tools, onText }: ModelRequest): ModelReply {
    const point = messages.reduce(step, root);
    const turn = point.turns[point.played++ % point.turns.length];
    if (turn && agreed.get(tools) !== turn.tools) {
      const difference = toolsDifference(turn.tools, tools) &&
        toolsDifference(turn.tools, secrets.redactValue(tools));
      if (difference) throw departure(difference);
      if (JSON.stringify(turn.tools).includes(REDACTED)) {
        notice(`The recorded tools have ${REDACTED} in them, and that part was not compared.`);
      }
      agreed.set(tools, turn.tools);
    }
    if (!turn?.reply) {
      const what = turn?.error
        ? `the model failed here: ${turn.error}`
        : "the model's reply is missing.";
      throw new Failure("provider", `In ${path}, ${what}`, { hint: "Record the run again." });
    }
    if (gistOf(secrets.redactText(system)) !== gistOf(turn.system)) {
      notice("The system prompt or a server's instructions differ from the recorded ones.");
    }
    for (const { name } of turn.reply.calls.filter((call) => call.arguments.includes(REDACTED))) {
      notice(`The recorded call of ${name} has ${REDACTED} in place of a secret.`);
    }
    if (turn.reply.text.includes(REDACTED)) {
      notice(`The recorded answer has ${REDACTED} in place of a secret.`);
    }
    onText(turn.reply.text);
    return turn.reply;
  }

  return { name: "replay", reply: (request) => Promise.try(replyTo, request) };
}
