import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import type { RunContext, Tool } from "../definition.ts";
import { toolMeta } from "../resources/apps.ts";
import { ArgumentParser } from "./arguments.ts";
import type { Callee, Parsed } from "./callee.ts";
import { describeIssues, describesObjects, jsonSchemaOf } from "./schemas.ts";
import { refuseOpaque, toWire } from "./values.ts";

const RESULT_KEYS = new Set(["content", "structuredContent", "isError", "_meta"]);
const BLOCK_TYPES = new Set<unknown>(["text", "image", "audio", "resource", "resource_link"]);

function hasContent(value: unknown): value is JsonObject & Pick<CallToolResult, "content"> {
  return isObject(value) && Array.isArray(value.content) &&
    value.content.every((block) => isObject(block) && BLOCK_TYPES.has(block.type));
}

/** Tells a result in the protocol's own form from data that has a field called `content`. */
function isProtocolResult(value: unknown): value is CallToolResult {
  return hasContent(value) && Object.keys(value).every((key) => RESULT_KEYS.has(key));
}

export function errorResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

/** A value that says `isError` in another form than the protocol's. Its other fields become text. */
function asErrorResult(value: JsonObject): CallToolResult {
  const { isError: _, ...fields } = value;
  if (!hasContent(fields)) return errorResult(JSON.stringify(toWire(fields)));
  const { content, ...others } = fields;
  return { content: [...content, ...asErrorResult(others).content], isError: true };
}

/** A tool with what hosting derives from it, each part made once and only when it is needed. */
export class HostedTool implements Callee<CallToolResult> {
  readonly method = "tools/call";
  readonly name: string;
  readonly failureOf = errorResult;
  readonly definition: Tool;
  elicits = false;
  readonly prepare: Callee<CallToolResult>["prepare"];
  #listing: ListedTool | undefined;
  readonly #parser: ArgumentParser;
  #wrapsOutput = false;
  #mirrorsHeaders: boolean | undefined;

  constructor(definition: Tool) {
    this.definition = definition;
    if (definition.task || definition.beforeTask) {
      this.prepare = async (input, context) =>
        await definition.beforeTask?.(input, context) ?? input;
    }
    this.name = definition.name;
    this.#parser = new ArgumentParser(definition.name, definition.input);
  }

  /** Its entry in `tools/list`. Throws for a schema that has no JSON form. */
  get listing(): ListedTool {
    return this.#listing ??= this.#list();
  }

  /** Whether an argument must be repeated in an HTTP header. */
  get mirrorsHeaders(): boolean {
    return this.#mirrorsHeaders ??= JSON.stringify(this.listing).includes('"x-mcp-header"');
  }

  #list(): ListedTool {
    const { name, title, description, input = z.object({}), output, ...hints } = this.definition;
    let outputSchema = output && jsonSchemaOf(output, "output");
    if (outputSchema && !describesObjects(outputSchema)) {
      this.#wrapsOutput = true;
      outputSchema = jsonSchemaOf(z.object({ result: output! }), "output");
    }
    return {
      name,
      title,
      description,
      inputSchema: { type: "object", ...jsonSchemaOf(input, "input") },
      outputSchema: outputSchema && { type: "object", ...outputSchema },
      annotations: {
        readOnlyHint: hints.readOnly ?? false,
        destructiveHint: hints.destructive,
        idempotentHint: hints.idempotent,
        openWorldHint: hints.openWorld,
      },
      ...hints.task &&
        { execution: { taskSupport: hints.task === true ? "optional" : "required" } },
      _meta: toolMeta(this.definition),
    };
  }

  parse(args: JsonObject): Promise<Parsed> {
    return this.#parser.parse(args);
  }

  run(input: JsonObject, context: RunContext): unknown {
    return this.definition.run(input, context);
  }

  /** The result for what `run` returned. Throws if that breaks the tool's own promise. */
  async resultOf(returned: unknown): Promise<CallToolResult> {
    if (typeof returned === "function") throw new TypeError("The result is a function: call it.");
    if (returned instanceof Error) throw returned;
    if (isProtocolResult(returned)) return await this.#checked(returned);
    if (isObject(returned) && returned.isError === true && !this.#listsIsError()) {
      return await this.#checked(asErrorResult(returned));
    }
    // An output schema would make an empty object of it.
    if (this.definition.output) refuseOpaque(returned);
    const value = toWire(this.definition.output ? await this.#fitted(returned) : returned);
    if (value === undefined && !this.definition.output) return { content: [] };
    const structuredContent = this.#structured(value);
    const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
    return { content: [{ type: "text", text }], structuredContent };
  }

  /** Whether `isError` is a field of the tool's own data. */
  #listsIsError(): boolean {
    return JSON.stringify(this.listing.outputSchema ?? {}).includes('"isError":');
  }

  /** Both eras get an object, so any other value stands under `result`. */
  #structured(value: unknown): JsonObject {
    const wraps = this.listing.outputSchema ? this.#wrapsOutput : !isObject(value);
    return wraps ? { result: value } : value as JsonObject;
  }

  async #fitted(value: unknown): Promise<unknown> {
    const parsed = await this.definition.output!["~standard"].validate(value);
    if (!parsed.issues) return parsed.value;
    throw new TypeError(`The result breaks the output schema: ${describeIssues(parsed.issues)}`);
  }

  async #checked({ structuredContent: given, ...rest }: CallToolResult): Promise<CallToolResult> {
    const value = this.definition.output && !rest.isError ? await this.#fitted(given) : given;
    const result = toWire(rest) as CallToolResult;
    const isBareText = (block: CallToolResult["content"][number]): boolean =>
      block.type === "text" && typeof block.text === "string" && Object.keys(block).length === 2;
    const isSimple = result.content.every(isBareText) && !("_meta" in result) &&
      typeof (result.isError ?? false) === "boolean";
    const checked = isSimple
      ? result
      : (await import("../sdk/results.ts")).validResult("CallToolResult", result);
    if (value === undefined) return checked;
    return { ...checked, structuredContent: this.#structured(toWire(value)) };
  }
}

const hosted = new WeakMap<Tool, HostedTool>();

/** The same one for the same definition, so that checking a module and serving it share work. */
export function hostedTool(definition: Tool): HostedTool {
  if (!hosted.has(definition)) hosted.set(definition, new HostedTool(definition));
  return hosted.get(definition)!;
}
