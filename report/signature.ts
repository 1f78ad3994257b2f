import { type Shape, shapeOf } from "../schema/shape.ts";
import { oneLine } from "./text.ts";

export const SHOWN_VALUES = 6;
const SHOWN_FIELDS = 8;

function listed(items: string[], most: number, separator: string): string {
  return [...items.slice(0, most), ...items.length > most ? ["…"] : []].join(separator);
}

/** A schema as a short TypeScript-like type. Objects are opened `depth` levels deep. */
export function typeText(schema: unknown, root: unknown = schema, depth: number = 1): string {
  const { types, values, nullable, items, properties, required } = shapeOf(schema, root);
  const parts = values?.map((value) => JSON.stringify(value)) ?? types.map((type) => {
    if (type === "array" && depth >= 0) {
      const item = typeText(items, root, depth - 1);
      return item.includes(" | ") ? `(${item})[]` : `${item}[]`;
    }
    if (type !== "object" || properties.size === 0 || depth <= 0) return type;
    const fields = [...properties.keys()].map((name) =>
      required.includes(name) ? name : `${name}?`
    );
    return `{ ${listed(fields, SHOWN_FIELDS, ", ")} }`;
  });
  return oneLine(listed([...parts, ...nullable ? ["null"] : []], SHOWN_VALUES, " | "), 200) ||
    "any";
}

export interface Parameter {
  /** With `?` if it may be left out. */
  name: string;
  /** With its default, if it has one. */
  type: string;
  description: string;
}

/** Those of `schema` itself, or of an object within it. */
export function parametersOf(schema: unknown, object: Shape = shapeOf(schema)): Parameter[] {
  const { properties, required } = object;
  return [...properties].map(([name, property]) => {
    const shape = shapeOf(property, schema);
    const hasDefault = shape.default !== undefined && shape.default !== null;
    return {
      name: oneLine(name) + (required.includes(name) ? "" : "?"),
      type: typeText(property, schema) +
        (hasDefault ? ` = ${oneLine(JSON.stringify(shape.default), 40)}` : ""),
      description: shape.description ?? "",
    };
  });
}

export function signature(name: string, schema: unknown): string {
  return `${oneLine(name)}(${
    parametersOf(schema).map(({ name, type }) => `${name}: ${type}`).join(", ")
  })`;
}
