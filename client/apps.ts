/** What a tool or a resource says about MCP Apps. A value that is not well formed counts as absent. */
import { APP_URI_KEY, type Audience, AUDIENCES } from "../protocol/apps.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";

/** `_meta.ui` of a tool, a listed resource or a resource's content, as the server sent it. */
export function uiMetaOf(item: JsonObject): JsonObject {
  return isObject(item._meta) && isObject(item._meta.ui) ? item._meta.ui : {};
}

/** The URI of the app that shows a tool's results. The deprecated flat key still counts. */
export function appUriOf(tool: JsonObject): string | undefined {
  const uri = uiMetaOf(tool).resourceUri ?? (isObject(tool._meta) && tool._meta[APP_URI_KEY]);
  return typeof uri === "string" ? uri : undefined;
}

/** Who may call a tool. A single word is taken for a list of one, so that a mistake widens nothing. */
export function visibilityOf(tool: JsonObject): Audience[] {
  const listed = [uiMetaOf(tool).visibility ?? AUDIENCES].flat();
  return AUDIENCES.filter((audience) => listed.includes(audience));
}

export function isVisibleTo(audience: Audience, tool: JsonObject): boolean {
  return visibilityOf(tool).includes(audience);
}
