/** Using an item of a catalog that is at hand, whatever its kind, with arguments that are JSON already. */
import { argumentSchemaOf, type Entry } from "../../client/catalog.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { validateTyped } from "../../schema/validate.ts";
import type { Violation } from "../../schema/violation.ts";
import { sendCall, type ToolCall } from "./calls.ts";
import { expandTemplate } from "./resources.ts";

export type ItemResult =
  & Pick<ToolCall, "result">
  & Partial<Pick<ToolCall, "outputProblem" | "stderr">>;

export function argumentViolations(entry: Entry, values: JsonObject): Promise<Violation[]> {
  return validateTyped(argumentSchemaOf(entry), values);
}

/** A tool or a prompt has none. */
export async function uriOf(
  { kind, name }: Entry,
  values: JsonObject,
): Promise<string | undefined> {
  if (kind !== "resourceTemplates") {
    return kind === "resources" || kind === "skills" ? name : undefined;
  }
  return await expandTemplate(name, [], values);
}

export async function useItem(
  session: Session,
  entry: Entry,
  values: JsonObject,
  options?: RequestOptions,
): Promise<ItemResult> {
  const { kind, name, item } = entry;
  if (kind === "tools") return await sendCall(session, { ...item, name }, values, options);
  const uri = await uriOf(entry, values);
  return {
    result:
      await (uri === undefined
        ? session.getPrompt(name, values, options)
        : session.readResource(uri, options)),
  };
}
