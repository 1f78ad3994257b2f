/** The values that a server suggests for an argument of a prompt or a resource template. */
import { offersCompletions } from "../../client/catalog.ts";
import { RpcFailure } from "../../client/failures.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { isObject } from "../../protocol/json.ts";

export interface CompletionRequest {
  ref: { type: "ref/prompt"; name: string } | { type: "ref/resource"; uri: string };
  /** The argument, with what has been typed of it. */
  argument: { name: string; value: string };
  /** The other arguments, on which the suggestions may depend. */
  others?: Record<string, string>;
}

/** A server that offers no completions, or refuses this request, suggests nothing. */
export async function completeArgument(
  session: Session,
  { ref, argument, others = {} }: CompletionRequest,
  options?: RequestOptions,
): Promise<string[]> {
  if (!offersCompletions(session)) return [];
  const context = Object.keys(others).length > 0 ? { arguments: others } : undefined;
  try {
    const params = { ref, argument, context };
    const { completion } = await session.request("completion/complete", params, options);
    const values = isObject(completion) && completion.values;
    return Array.isArray(values) ? values.filter((value) => typeof value === "string") : [];
  } catch (error) {
    if (error instanceof RpcFailure) return [];
    throw error;
  }
}
