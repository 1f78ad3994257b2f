import { Failure } from "../../failure.ts";
import { eventParser } from "../../system/event-stream.ts";
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { MAX_MESSAGE_BYTES } from "../../system/lines.ts";
import type { Piece } from "./dialect.ts";
import { cutShort, quote } from "./failures.ts";

function parsed(text: string): JsonObject {
  const value = tryParseJson(text);
  if (isObject(value)) return value;
  throw new Failure(
    "provider",
    `The model's server sent something other than a reply: ${quote(text)}`,
    {
      hint: "Check --base-url, which usually ends in /v1, and --api.",
    },
  );
}

async function* decodedChunks(response: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let size = 0;
  try {
    for await (const bytes of response.body ?? []) {
      if ((size += bytes.length) > MAX_MESSAGE_BYTES) break;
      yield decoder.decode(bytes, { stream: true });
    }
  } catch (error) {
    throw cutShort(error);
  }
  if (size <= MAX_MESSAGE_BYTES) return;
  throw new Failure("provider", `The model's reply is over ${MAX_MESSAGE_BYTES / 2 ** 20} MB.`, {
    hint: "Limit the length of replies on its server.",
  });
}

/** Reads a reply as the stream or plain JSON that it is, whatever its Content-Type claims. */
export async function* piecesOf(response: Response): AsyncGenerator<Piece> {
  const arrived: string[] = [];
  const onData = (data: string): void => void arrived.push(data);
  const feed = eventParser({ onMessage: onData, onOther: onData });
  let beforeEvents: string | undefined = "";
  for await (const text of decodedChunks(response)) {
    feed(text);
    if (beforeEvents !== undefined) beforeEvents = arrived.length ? undefined : beforeEvents + text;
    for (const data of arrived.splice(0)) {
      yield data.trim() === "[DONE]" ? { kind: "done" } : { kind: "event", value: parsed(data) };
    }
  }
  if (beforeEvents && !/^\s*(?:data|event|):/.test(beforeEvents)) {
    yield { kind: "whole", value: parsed(beforeEvents) };
  }
  // A last event may lack its blank line. If it is whole, it counts.
  feed("\n\n");
  const last = arrived[0] ?? "";
  const value = tryParseJson(last);
  if (isObject(value)) yield { kind: "event", value };
  else if (last.trim() === "[DONE]") yield { kind: "done" };
}
