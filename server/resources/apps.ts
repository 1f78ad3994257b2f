/** A tool's MCP App: what the tool says of it, and the resource that holds it. */
import { APP_MIME_TYPE, APP_SCHEME } from "../../protocol/apps.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { readTextFile } from "../../system/text-file.ts";
import type { Resource, Tool } from "../definition.ts";

function appUri({ name, app }: Tool): string | undefined {
  return app && (app.uri ?? `${APP_SCHEME}${name}/app.html`);
}

export function toolMeta(tool: Tool): JsonObject | undefined {
  const { app, visibility } = tool;
  return (app ?? visibility) && { ui: { resourceUri: appUri(tool), visibility } };
}

/** Tools that are given the same app under one URI share its resource. */
export function appResources(tools: Tool[]): Resource[] {
  const owners = tools.filter((tool) => tool.app);
  const byApp = Map.groupBy(owners, (tool) => tool.app!.uri ? tool.app : tool);
  return Array.from(byApp.values(), ([tool]) => {
    const { uri: _, html, file, ...ui } = tool!.app!;
    return {
      uri: appUri(tool!)!,
      name: `${tool!.name}_app`,
      description: `The app that shows the results of ${tool!.name}.`,
      mimeType: APP_MIME_TYPE,
      _meta: Object.keys(ui).length > 0 ? { ui } : undefined,
      read: () => html ?? readTextFile(file!),
    };
  });
}
