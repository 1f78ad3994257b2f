/** What `call`, `prompt` and `read` take: for Tab to complete, and to ask for what is missing. */
import { inputSchemaOf, type Listings, promptSchemaOf } from "../../client/catalog.ts";
import type { Input } from "../../client/config/variables.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { templateSchema } from "../../client/uri-template.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { typeText } from "../../report/signature.ts";
import { type Shape, shapeOf } from "../../schema/shape.ts";
import { kindOfName } from "../../trace/secret-names.ts";
import type { CompletionRequest } from "../calls/completions.ts";

/** A schema may require itself. */
const MAX_ASKED_DEPTH = 4;

/** The kinds of item that each command names with its first word. */
export const KINDS_OF: ReadonlyMap<string, (keyof Listings)[]> = new Map([
  ["call", ["tools"]],
  ["prompt", ["prompts"]],
  ["read", ["resources", "resourceTemplates", "skills"]],
  ["inspect", ["tools", "prompts", "resources", "resourceTemplates", "skills"]],
]);

export interface Parameters {
  schema: JsonObject;
  /** Present where the server can be asked to complete a value. */
  ref?: CompletionRequest["ref"];
}

export async function parametersFor(
  session: Session,
  command: string,
  name: string,
  options?: RequestOptions,
): Promise<Parameters | undefined> {
  const isNamed = (item: JsonObject): boolean => item.name === name || item.uriTemplate === name;
  if (command === "call") {
    const tool = await session.rememberedTool(name, options) ??
      (await session.list("tools", options)).find(isNamed);
    return tool && { schema: inputSchemaOf(tool) };
  }
  if (command === "prompt") {
    const prompt = (await session.list("prompts", options)).find(isNamed);
    return prompt && { schema: promptSchemaOf(prompt), ref: { type: "ref/prompt", name } };
  }
  if (command !== "read") return undefined;
  const uri = (await session.list("resourceTemplates", options)).find(isNamed)?.uriTemplate;
  if (uri !== undefined) return { schema: templateSchema(uri), ref: { type: "ref/resource", uri } };
}

/** The shape of what a key such as `a.b[0].c` names. The empty key names the whole. */
export function shapeAt(schema: JsonObject, key: string): Shape {
  const whole = shapeOf(schema);
  const steps = whole.properties.has(key) ? [key] : key.match(/[^.[\]]+/g) ?? [];
  return steps.reduce((shape, step) => {
    const item = /^\d+$/.test(step) ? shape.prefixItems?.[Number(step)] ?? shape.items : undefined;
    return shapeOf(shape.properties.get(step) ?? item ?? shape.extra, schema);
  }, whole);
}

/** The values that can be listed, as they are typed. A list is given an item at a time. */
export function choicesOf(shape: Shape, root: JsonObject): string[] {
  const { values, types } = shape.items ? shapeOf(shape.items, root) : shape;
  const choices = values ?? (types.includes("boolean") ? [true, false] : []);
  return choices.map((value) => typeof value === "string" ? value : JSON.stringify(value));
}

/** A question for each required value that `values` lacks. Its `id` is the key to assign. */
export function missingInputs(root: JsonObject, values: JsonObject): Input[] {
  function missingIn({ required, properties }: Shape, given: JsonObject, path: string[]): Input[] {
    return required.flatMap((name): Input[] => {
      const [schema, key] = [properties.get(name), [...path, name]];
      const shape = shapeOf(schema, root);
      const value = Object.hasOwn(given, name) ? given[name] : undefined;
      const hasParts = shape.required.length > 0 && key.length < MAX_ASKED_DEPTH;
      if (hasParts && (value === undefined || isObject(value))) {
        return missingIn(shape, value ?? {}, key);
      }
      if (value !== undefined) return [];
      const [id, choices] = [key.join("."), shape.items ? [] : choicesOf(shape, root)];
      const type = choices.length > 0 ? "" : ` (${typeText(schema, root)})`;
      return [{
        id,
        description: [id + type, shape.description].filter(Boolean).join(". "),
        password: shape.format === "password" || ["credential", "token"].includes(kindOfName(name)),
        options: choices.length > 0 ? choices.map((value) => ({ value })) : undefined,
      }];
    });
  }
  return missingIn(shapeOf(root), values, []);
}
