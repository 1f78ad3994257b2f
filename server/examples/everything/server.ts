/**
 * Every feature of the protocol, for people who write clients. What is named `test_…` or
 * `test://…` has the name that the official conformance suite calls it by.
 */
import type { ServerDefinition, Toolkit } from "../../definition.ts";
import { addInputRequests } from "./input-requests.ts";
import { addNotifications } from "./notifications.ts";
import { addPrompts } from "./prompts.ts";
import { addResources } from "./resources.ts";
import { SKILLS } from "./skills.ts";
import { taskToolsOf } from "./tasks.ts";
import { toolsOf } from "./tools.ts";

export default (toolkit: Toolkit): ServerDefinition => ({
  name: "everything",
  instructions: "A server for trying out clients. Nothing here changes anything real.",
  tools: [...toolsOf(toolkit), ...taskToolsOf(toolkit)],
  resumable: true,
  skills: SKILLS,
  setup(server, context): void {
    server.server.registerCapabilities({ logging: {}, resources: { subscribe: true } });
    addResources(server);
    addPrompts(server);
    addInputRequests(server);
    addNotifications(server, context);
  },
});
