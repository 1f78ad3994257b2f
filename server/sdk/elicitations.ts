/** `ask`: each elicitation ends a round, and the answers so far travel in the request state. */
import {
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type InputResponseView,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { z } from "zod";
import type { Answer } from "../definition.ts";
import { ToolError } from "../tool-error.ts";
import { describeIssues } from "../tools/schemas.ts";
import { fromWire } from "../tools/values.ts";
import { parseJson } from "../../protocol/json.ts";

interface Round {
  message: string;
  response?: InputResponseView;
}

const keyOf = (index: number): string => `question_${index + 1}`;

export async function answerFrom(
  response: InputResponseView & { kind: "elicit" },
  message: string,
  form: z.ZodObject,
): Promise<Answer<unknown>> {
  if (response.action !== "accept") return { action: response.action };
  const parsed = await form.safeParseAsync(fromWire(response.content ?? {}));
  if (parsed.success) return { action: "accept", values: parsed.data };
  const problem = describeIssues(parsed.error.issues);
  throw new ToolError(`The answer to "${message}" does not fit its form: ${problem}`);
}

export class Elicitations {
  /** The elicitation that has no answer yet, as the result that sends it. */
  open: InputRequiredResult | undefined;
  readonly #rounds: Round[];
  #asked = 0;

  constructor({ mcpReq }: ServerContext) {
    this.#rounds = parseJson(mcpReq.requestState<string>() ?? "[]") as Round[];
    const last = this.#rounds.at(-1);
    if (last) {
      last.response = inputResponse(mcpReq.inputResponses, keyOf(this.#rounds.length - 1));
    }
  }

  async answer(message: string, form: z.ZodObject): Promise<Answer<unknown> | undefined> {
    if (this.open) return undefined;
    const index = this.#asked++;
    const { message: answered, response } = this.#rounds[index] ?? {};
    // "Delete 3 files?" was not the answer to "Delete 300 files?".
    if (answered !== message || response?.kind !== "elicit") {
      this.open = inputRequired({
        inputRequests: { [keyOf(index)]: inputRequired.elicit({ message, requestedSchema: form }) },
        requestState: JSON.stringify([...this.#rounds.slice(0, index), { message }]),
      });
      return undefined;
    }
    return await answerFrom(response, message, form);
  }
}
