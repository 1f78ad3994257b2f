import type { JsonObject } from "../protocol/json.ts";

export const EXPRESSION = /\{([+#./;?&]?)([^{}]+)\}/g;
const TEXT = { type: "string" };
const EXPLODED = { type: ["string", "array", "object"], items: TEXT, additionalProperties: TEXT };

/** The variables of an RFC 6570 template. Those that bring their own separator may be left out. */
export function templateSchema(template: string): JsonObject {
  const variables = [...template.matchAll(EXPRESSION)].flatMap(([, operator, list]) =>
    list!.split(",").map((variable) => ({
      name: variable.replace(/\*$|:\d+$/, ""),
      schema: variable.endsWith("*") ? EXPLODED : TEXT,
      isRequired: operator === "" || operator === "+",
    }))
  );
  return {
    type: "object",
    properties: Object.fromEntries(variables.map(({ name, schema }) => [name, schema])),
    required: [...new Set(variables.filter((one) => one.isRequired).map(({ name }) => name))],
  };
}
