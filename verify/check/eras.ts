import type { Listings } from "../../client/catalog.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { itemChanges } from "../diff/item-changes.ts";
import { KINDS } from "../diff/snapshot.ts";
import type { Finding } from "../finding.ts";
import { finding } from "./rules.ts";

/** What must not depend on the revision. An output that is no object is wrapped before 2026. */
function comparable(item: JsonObject, modern: JsonObject): JsonObject {
  const { description, inputSchema, outputSchema, annotations, arguments: listed, mimeType } = item;
  const isWrapped = isObject(modern.outputSchema) && modern.outputSchema.type !== "object";
  return {
    description,
    inputSchema,
    annotations,
    arguments: listed,
    mimeType,
    ...!isWrapped && { outputSchema },
  };
}

export function eraDifferences(modern: Partial<Listings>, legacy: Partial<Listings>): Finding[] {
  return KINDS.filter((kind) => modern[kind] && legacy[kind]).flatMap((kind) => {
    const { key, noun } = LISTINGS[kind];
    const [newer, older] = [modern, legacy].map((side) =>
      new Map<unknown, JsonObject>(side[kind]!.map((item) => [item[key], item]))
    );
    return [...new Set([...newer!.keys(), ...older!.keys()])].flatMap((name) => {
      const [now, old, subject] = [newer!.get(name), older!.get(name), `${noun} ${name}`];
      if (!now || !old) {
        return finding(
          "era-difference",
          subject,
          `It is listed only ${now ? "in" : "before"} 2026-07-28.`,
        );
      }
      return itemChanges(kind, subject, comparable(old, now), comparable(now, now))
        .map((change) =>
          finding(
            "era-difference",
            change.subject,
            `In 2026-07-28, against the older revision: ${change.message}`,
          )
        );
    });
  });
}
