/** What a server with tools alone does not load. */
export { HostedPrompt } from "./hosted-prompt.ts";
export { HostedResource } from "./resources/hosted-resource.ts";
