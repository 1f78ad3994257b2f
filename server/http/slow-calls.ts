/**
 * A 2026-era client cancels by hanging up. Unless the request fits into its first 512 bytes, Deno
 * notices that only once the response has begun. So a slow call's response begins, as a stream.
 */
import { isObject, tryParseJson } from "../../protocol/json.ts";
import { classify, ErrorCode } from "../../protocol/jsonrpc.ts";
import { CALL_METHODS } from "../../protocol/methods.ts";
import { Deadlines } from "../deadlines.ts";
import { type BodyHandler, EventStream } from "./responses.ts";

/** Long enough for any refusal to come first, and to keep its own status. */
const STREAM_AFTER_SECONDS = 2;

/** A stream has no status left to refuse with, so a refusal must carry the request's id. */
async function asReply(response: Response, body: string): Promise<Response> {
  if (response.status === 200) return response;
  const text = await response.text();
  const [request, reply] = [body, text].map(tryParseJson);
  const rpc = classify(reply);
  const error = rpc.kind === "error"
    ? rpc.error
    : { code: ErrorCode.internalError, message: `HTTP ${response.status}: ${text.slice(0, 200)}` };
  return Response.json({ jsonrpc: "2.0", id: isObject(request) ? request.id : null, error });
}

export function streamingSlowCalls(
  handler: BodyHandler,
  seconds: number = STREAM_AFTER_SECONDS,
): BodyHandler {
  const deadlines = new Deadlines(seconds);
  return (request, body) => {
    const responding = handler(request, body);
    if (!CALL_METHODS.includes(request.headers.get("mcp-method"))) return responding;
    return new Promise((resolve, reject) => {
      const deadline = deadlines.start(() => {
        if (!request.headers.get("accept")?.includes("text/event-stream")) return;
        const stream = new EventStream();
        stream.open();
        resolve(stream.response);
        responding.then(async (response) => stream.finishWith(await asReply(response, body)))
          .catch(() => stream.close());
      });
      responding.then((response) => {
        deadline.stop();
        resolve(response);
      }, reject);
    });
  };
}
