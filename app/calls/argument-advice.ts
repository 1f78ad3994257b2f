/** What to do about arguments that a schema refuses. */
import type { JsonObject } from "../../protocol/json.ts";
import { signature, typeText } from "../../report/signature.ts";
import { oneLine } from "../../report/text.ts";
import type { Violation } from "../../schema/violation.ts";
import { shapeOf } from "../../schema/shape.ts";

const MOST_ADDITIONS = 8;
const MOST_KEYS = 30;

function schemaAt(root: JsonObject, path: string): unknown {
  return shapeOf(root).properties.get(path) ?? path.split(".").reduce<unknown>((schema, key) => {
    const { properties, prefixItems, items, extra } = shapeOf(schema, root);
    return properties.get(key) ?? prefixItems?.[Number(key)] ?? items ?? extra;
  }, root);
}

function keysBeside(name: string, root: JsonObject, path: string): string {
  const parent = path.replace(/\.?[^.]*$/, "");
  const keys = parent === "" ? [] : [...shapeOf(schemaAt(root, parent), root).properties.keys()];
  if (keys.length === 0) return `It takes ${signature(name, root)}.`;
  const more = keys.length > MOST_KEYS ? ", …" : "";
  return oneLine(`The keys of ${parent} are ${keys.slice(0, MOST_KEYS).join(", ")}${more}.`);
}

export function argumentAdvice(name: string, schema: JsonObject, violations: Violation[]): string {
  // A wrong key comes first, since it is often the missing one, misspelt.
  const wrong = violations.find(({ message }) => /^is not (?:in the|allowed)/.test(message));
  if (wrong) {
    return `Correct or remove ${oneLine(wrong.path)}. ${keysBeside(name, schema, wrong.path)}`;
  }
  const missing = violations.filter(({ message }) => message === "is required");
  if (missing.length === 0) return `It takes ${signature(name, schema)}.`;
  const additions = missing.slice(0, MOST_ADDITIONS).map(({ path }) =>
    `${oneLine(path).replace(/\.(\d+)(?=\.|$)/g, "[$1]")}=<${
      typeText(schemaAt(schema, path), schema, 2)
    }>`
  );
  return `Add ${additions.join(" ")}.`;
}
