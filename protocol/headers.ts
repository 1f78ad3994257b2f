/** The HTTP headers in which a 2026-07-28 request repeats parts of its body. */
import { isExactNumber, isObject, type JsonObject, objectsOf } from "./json.ts";
import { paramsOf } from "./jsonrpc.ts";
import { createMessage, type RawMessage } from "./message.ts";
import { metaOf, VERSION_KEY } from "./meta.ts";
import { MAX_PAGES } from "./methods.ts";

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

const NAME_FIELDS: [RegExp, string][] = [
  [/^(?:tools\/call|prompts\/get|events\/(?:poll|stream|subscribe|unsubscribe))$/, "name"],
  [/^resources\/read$/, "uri"],
  [/^tasks\/(?:get|update|cancel)$/, "taskId"],
];
const ENCODED = /^=\?base64\?(.*)\?=$/;
const MARK = "x-mcp-header";
const MAPS_OF_SCHEMAS = /^(?:properties|patternProperties|dependentSchemas|\$defs|definitions)$/;
const SUBSCHEMAS =
  /^(?:(?:prefix|unevaluated)?items|(?:additional|unevaluated)Properties|contains|propertyNames|(?:one|any|all)Of|not|if|then|else)$/i;

interface Mark {
  name: unknown;
  type: unknown;
  /** Absent where the mark is not reached through `properties` alone. */
  path?: string[];
}

function marksIn(schema: unknown, path: string[] | undefined): Mark[] {
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]): Mark[] => {
    if (keyword === MARK) return [{ name: value, type: schema.type, path }];
    if (SUBSCHEMAS.test(keyword)) return [value].flat().flatMap((one) => marksIn(one, undefined));
    if (!MAPS_OF_SCHEMAS.test(keyword) || !isObject(value)) return [];
    return Object.entries(value).flatMap(([key, one]) =>
      marksIn(one, keyword === "properties" && path ? [...path, key] : undefined)
    );
  });
}

/** How the `x-mcp-header` marks of an input schema break the rules, if they do. */
export function headerMarkProblem(inputSchema: unknown): string | undefined {
  const seen = new Set<string>();
  for (const { name, type, path } of marksIn(inputSchema, [])) {
    const mark = `its ${MARK} ${JSON.stringify(name)}`;
    if (!path?.length) return `${mark} is not on a property that "properties" alone leads to`;
    if (typeof name !== "string" || !HEADER_NAME.test(name)) return `${mark} is no header name`;
    if (type !== "string" && type !== "integer" && type !== "boolean") {
      return `${mark} is on ${path.join(".")}, which is not a string, an integer or a boolean`;
    }
    if (seen.has(name.toLowerCase())) return `${mark} is used twice`;
    seen.add(name.toLowerCase());
  }
}

function headerText(value: unknown): string | undefined {
  if (isExactNumber(value)) return value.rawJSON;
  return typeof value === "object" || value === undefined ? undefined : String(value);
}

function encoded(text: string): string {
  const isPlain = /^[\t -~]+$/.test(text) && text === text.trim() && !ENCODED.test(text);
  return isPlain ? text : `=?base64?${new TextEncoder().encode(text).toBase64()}?=`;
}

function decoded(header: string): string | undefined {
  const base64 = ENCODED.exec(header)?.[1];
  if (base64 === undefined) return header;
  try {
    return new TextDecoder("utf-8", { ignoreBOM: true })
      .decode(Uint8Array.fromBase64(base64, { lastChunkHandling: "strict" }));
  } catch {
    return undefined;
  }
}

/** Knows which arguments go into headers from the tool lists that it has been shown. */
export class RequestHeaders {
  readonly #schemas = new Map<unknown, unknown>();

  /** Takes the result of `tools/list`. */
  learn(result: unknown): void {
    const tools = objectsOf(isObject(result) && result.tools);
    for (const { name, inputSchema } of tools) this.#schemas.set(name, inputSchema);
  }

  /** Lists the tools through `send`, which gives a request's result, in the name of `call`'s client. */
  async learnAll(call: JsonObject, send: (request: RawMessage) => Promise<unknown>): Promise<void> {
    const { progressToken: _token, ..._meta } = metaOf(call);
    let cursor: unknown;
    for (let page = 1; page === 1 || typeof cursor === "string" && page <= MAX_PAGES; page++) {
      const id = `mcplab:${crypto.randomUUID()}`;
      const result = await send(
        createMessage({ id, method: "tools/list", params: { cursor, _meta } }),
      );
      this.learn(result);
      cursor = isObject(result) ? result.nextCursor : undefined;
    }
  }

  knows(tool: unknown): boolean {
    return this.#schemas.has(tool);
  }

  of(request: JsonObject): Record<string, string> {
    return Object.fromEntries(
      this.#values(request).flatMap(([name, value]) => {
        const text = headerText(value);
        return text === undefined ? [] : [[name, encoded(text)]];
      }),
    );
  }

  /** The name of a header that is missing or says something else than the body. */
  mismatch(request: JsonObject, headers: Headers): string | undefined {
    return this.#values(request).find(([name, value]) => {
      const text = headerText(value);
      const given = headers.has(name) ? decoded(headers.get(name)!) : undefined;
      const isSameNumber = typeof value === "number" && given && Number(given) === value;
      return text !== undefined && given !== text && !isSameNumber;
    })?.[0];
  }

  #values(request: JsonObject): [string, unknown][] {
    const { method } = request;
    const params = paramsOf(request);
    const field = NAME_FIELDS.find(([methods]) => methods.test(String(method)))?.[1];
    const marks = method === "tools/call" ? marksIn(this.#schemas.get(params.name), []) : [];
    return [
      ["mcp-protocol-version", metaOf(request)[VERSION_KEY]],
      ["mcp-method", method],
      ["mcp-name", field && params[field]],
      ...marks.filter(({ name, path }) => path && HEADER_NAME.test(String(name)))
        .map(({ name, path }): [string, unknown] => [
          `mcp-param-${String(name).toLowerCase()}`,
          path!.reduce((at, key) => isObject(at) ? at[key] : undefined, params.arguments),
        ]),
    ];
  }
}
