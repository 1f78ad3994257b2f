/** What a client offers a server. Its handlers decide its capabilities. */
import type { ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client";
import { Failure } from "../failure.ts";
import { isObject, type JsonObject, withDoubles } from "../protocol/json.ts";
import { SEE_TRACE } from "../transport/failures.ts";

export interface Handler {
  /** The request of the server that it answers. */
  method: string;
  capabilities: JsonObject;
  /** Throwing a `Failure` ends the request that led the server to ask. */
  handle(params: JsonObject, signal: AbortSignal): Promise<JsonObject>;
}

export type Elicitation = ElicitRequestParams;
export type Elicit = (request: Elicitation, signal: AbortSignal) => Promise<ElicitResult>;

export interface Root {
  uri: string;
  name: string;
}

export function parseElicitation(params: JsonObject): Elicitation {
  const { message, mode = "form", url, requestedSchema } = params;
  const isWhole = mode === "url"
    ? typeof url === "string"
    : mode === "form" && isObject(requestedSchema);
  if (typeof message === "string" && isWhole) return withDoubles(params) as Elicitation;
  const problem = 'it needs a "message", and a "requestedSchema" or the mode "url" and a "url"';
  throw new Failure("protocol", `The server's elicitation is invalid: ${problem}.`, {
    hint: SEE_TRACE,
  });
}

/** Without `elicit`, every elicitation is declined. */
export function elicitationHandler(elicit?: Elicit): Handler {
  return {
    method: "elicitation/create",
    capabilities: { elicitation: { form: {}, url: {} } },
    handle: async (params, signal) =>
      await elicit?.(parseElicitation(params), signal) ?? { action: "decline" },
  };
}

export type Sample = Handler["handle"];

export const SAMPLING = "sampling/createMessage";
export const HOW_TO_SAMPLE = "mcplab offers sampling only with --sample TEXT or --sampling.";

export function samplingHandler(handle: Sample): Handler {
  return { method: SAMPLING, capabilities: { sampling: { tools: {} } }, handle };
}

export function rootsHandler(roots: Root[]): Handler {
  const handle = (): Promise<JsonObject> => Promise.resolve({ roots });
  return { method: "roots/list", capabilities: { roots: {} }, handle };
}
