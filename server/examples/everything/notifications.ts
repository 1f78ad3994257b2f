/** Log messages, and news of changed lists and resources. */
import { setTimeout as sleep } from "node:timers/promises";
import type { McpServer, ServerEvent } from "@modelcontextprotocol/server";
import type { SetupContext } from "../../definition.ts";
import { text } from "./content.ts";
import { WATCHED } from "./resources.ts";

const CHANGES: [string, string, ServerEvent][] = [
  ["test_trigger_tool_change", "the list of tools", { kind: "tools_list_changed" }],
  ["test_trigger_prompt_change", "the list of prompts", { kind: "prompts_list_changed" }],
  ["touch_resource_list", "the list of resources", { kind: "resources_list_changed" }],
  ["touch_resource", WATCHED, { kind: "resource_updated", uri: WATCHED }],
];
const annotations = { readOnlyHint: true };

export function addNotifications(server: McpServer, { announce }: SetupContext): void {
  for (const [name, what, change] of CHANGES) {
    const description = `Tell the clients that listen that ${what} has changed.`;
    server.registerTool(name, { description, annotations }, () => {
      announce(change);
      return { content: [text("Announced.")] };
    });
  }
  server.registerTool(
    "test_reconnection",
    {
      description:
        "Close the event stream before the result, so that a client of a protocol version before 2026-07-28 resumes it.",
      annotations,
    },
    async ({ http }) => {
      http?.closeSSE?.();
      await sleep(100);
      return { content: [text("Finished.")] };
    },
  );
  const logging = [
    ["test_tool_with_logging", "three log messages, 50 ms apart", [
      "Started.",
      "Working.",
      "Done.",
    ]],
    ["test_logging_tool", "one log message", ["Called."]],
  ] as const;
  for (const [name, what, lines] of logging) {
    const description = `Send ${what}, at the level info, if the client wants that level.`;
    server.registerTool(name, { description, annotations }, async ({ mcpReq }) => {
      for (const line of lines) {
        await mcpReq.log("info", line);
        await sleep(50);
      }
      return { content: [text("Logged.")] };
    });
  }
}
