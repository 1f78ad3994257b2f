import { z } from "zod";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import type { Resource, RunContext } from "../definition.ts";
import { TextArguments } from "../text-arguments.ts";
import { type Callee, ErrorReply, type Parsed } from "../tools/callee.ts";
import { toWire } from "../tools/values.ts";
import { UriPattern, type Variables } from "./uri-pattern.ts";

/** Tells a result in the protocol's own form from data that has a field called `contents`. */
function isProtocolResult(value: unknown): value is JsonObject {
  return isObject(value) && Array.isArray(value.contents) &&
    Object.keys(value).every((key) => /^(?:contents|_meta|ttlMs|cacheScope)$/.test(key)) &&
    value.contents.every((item) => isObject(item) && ("text" in item || "blob" in item));
}

/** A resource with a fixed URI, or a template. */
export class HostedResource {
  readonly definition: Resource;
  readonly pattern: UriPattern;
  readonly arguments: TextArguments;
  /** Its entry in a list, but for the URI or the template. */
  readonly listing: JsonObject & { name: string };

  /** Throws for a faulty definition. */
  constructor(definition: Resource) {
    const { uri, name = uri, title, description, mimeType, _meta, input, complete } = definition;
    this.definition = definition;
    this.listing = { name, title, description, mimeType, _meta };
    const { names, optional } = this.pattern = new UriPattern(uri);
    const stray = Object.keys(input?.shape ?? {}).find((field) => !names.includes(field));
    if (stray) throw new Error(`its input has "${stray}", which is not a variable of its URI`);
    const texts = names.map((name) => [
      name,
      input?.shape[name] ?? (optional.includes(name) ? z.string().optional() : z.string()),
    ]);
    const shape = Object.fromEntries(texts);
    const whole = this.isTemplate ? (input ?? z.object({})).safeExtend(shape) : undefined;
    this.arguments = new TextArguments(uri, whole, complete);
  }

  get isTemplate(): boolean {
    return this.pattern.names.length > 0;
  }

  readingAt(uri: string, variables: Variables = {}): ResourceRead {
    return new ResourceRead(this, uri, variables);
  }
}

/** One read of a resource. */
export class ResourceRead implements Callee {
  readonly method = "resources/read";
  readonly name: string;
  readonly resource: HostedResource;
  readonly failureOf = ErrorReply.of;
  elicits = false;
  readonly #uri: string;
  readonly #variables: Variables;

  constructor(resource: HostedResource, uri: string, variables: Variables) {
    this.name = resource.definition.uri;
    this.resource = resource;
    this.#uri = uri;
    this.#variables = variables;
  }

  parse(): Promise<Parsed> {
    return this.resource.arguments.parse(this.#variables);
  }

  run(input: JsonObject, context: RunContext): unknown {
    return this.resource.definition.read(input, context);
  }

  async resultOf(returned: unknown): Promise<JsonObject | ErrorReply> {
    const uri = this.#uri;
    if (returned instanceof Error) throw returned;
    if (typeof returned === "function") throw new TypeError("The result is a function: call it.");
    if (returned === undefined || returned === null) {
      const message = `Resource not found: ${uri}`;
      return new ErrorReply({ code: ErrorCode.resourceNotFound, message, data: { uri } });
    }
    if (isProtocolResult(returned)) {
      const { contents, _meta } = returned;
      const { validResult } = await import("../sdk/results.ts");
      return validResult("ReadResourceResult", toWire({ contents, _meta }));
    }
    const [usualType, content] = typeof returned === "string"
      ? ["text/plain", { text: returned }]
      : returned instanceof Uint8Array
      ? ["application/octet-stream", { blob: returned.toBase64() }]
      : ["application/json", { text: JSON.stringify(toWire(returned)) }];
    const { mimeType = usualType, _meta } = this.resource.definition;
    return { contents: [{ uri, mimeType, ...content, _meta }] };
  }
}
