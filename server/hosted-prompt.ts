import type { Prompt as ListedPrompt } from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "../protocol/json.ts";
import type { Prompt, RunContext } from "./definition.ts";
import { TextArguments } from "./text-arguments.ts";
import { type Callee, ErrorReply, type Parsed } from "./tools/callee.ts";
import { toWire } from "./tools/values.ts";

function plainMessage(given: unknown): JsonObject | undefined {
  const { role, content: text } = isObject(given) ? given : { role: "user", content: given };
  return typeof text === "string" && (role === "user" || role === "assistant")
    ? { role, content: { type: "text", text } }
    : undefined;
}

export class HostedPrompt implements Callee {
  readonly method = "prompts/get";
  readonly name: string;
  readonly arguments: TextArguments;
  readonly listing: ListedPrompt;
  readonly failureOf = ErrorReply.of;
  elicits = false;
  readonly #definition: Prompt;

  /** Throws for a faulty definition. */
  constructor(definition: Prompt) {
    const { name, title, description, input, complete } = this.#definition = definition;
    this.name = name;
    this.arguments = new TextArguments(name, input, complete);
    this.listing = { name, title, description, arguments: this.arguments.listing };
  }

  parse(args: JsonObject): Promise<Parsed> {
    return this.arguments.parse(args);
  }

  run(input: JsonObject, context: RunContext): unknown {
    return this.#definition.get(input, context);
  }

  async resultOf(returned: unknown): Promise<JsonObject> {
    if (returned instanceof Error) throw returned;
    const whole = isObject(returned) && "messages" in returned ? returned : undefined;
    const given = [whole ? whole.messages : returned].flat();
    const plain = given.map(plainMessage);
    if (!whole && plain.every(Boolean)) return { messages: plain };
    const { description, _meta } = whole ?? {};
    const messages = plain.map((message, index) => message ?? given[index]);
    const { validResult } = await import("./sdk/results.ts");
    return validResult("GetPromptResult", toWire({ description, messages, _meta }));
  }
}
